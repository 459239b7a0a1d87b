"""The options that say how criteria are weighted and scaled."""

import click

from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.criteria.scaling import SCALINGS

weights_option = click.option(
    "--weights",
    metavar="HOW",
    help="auto, entropy, shannon, equal, critic, or your own, as in 'price=60%' or "
    "'price=3,quality=2'. Default: the table's row of weights, else auto.",
)
entropy_option = click.option(
    "--entropy", type=click.Choice(list(ENTROPIES)), help="The formula behind entropy weights."
)
scale_option = click.option(
    "--scale",
    type=click.Choice(list(SCALINGS)),
    default="auto",
    help="How numbers are scaled. Default: auto, min-max guarded against odd values.",
)
