// What the page adds where scripts run. document.py joins these modules into one script.

import { all, card, showOverflow } from "./elements.js";
import { startChoosing } from "./panel.js";
import { startRatings } from "./ratings.js";
import { startSliders } from "./sliders.js";

startRatings();
startChoosing();
if (card) startSliders();
document.body.classList.add("live");
all(".scrolls").forEach(showOverflow);
