# e1071's cmeans for speed.py, measured as speed_contender.py measures the others.
# Usage: speed_contender.R pass|answer POINTS.npy C M

library(e1071)

read_points <- function(path) {
  file <- file(path, "rb")
  on.exit(close(file))
  readBin(file, "raw", 8)
  header <- readChar(file, readBin(file, "integer", size = 2, endian = "little"))
  shape <- as.integer(strsplit(sub(".*\\((.*)\\).*", "\\1", header), ",")[[1]])
  matrix(readBin(file, "double", prod(shape)), shape[1], byrow = TRUE)
}

resident <- function(field) {
  if (!file.exists("/proc/self/status")) return(NaN)
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.numeric(gsub("\\D", "", line))
}

arguments <- commandArgs(trailingOnly = TRUE)
x <- read_points(arguments[2])
groups <- as.integer(arguments[3])
m <- as.numeric(arguments[4])
set.seed(0)

if (arguments[1] == "pass") {
  run <- function(passes) min(replicate(2, system.time(
    cmeans(x, x[1:groups, ], passes, m = m, control = list(reltol = 1e-300))
  )[["elapsed"]]))
  cat(sprintf('{"seconds": %g}\n', (run(9) - run(1)) / 8))
} else {
  invisible(gc())
  before <- resident("VmRSS")
  # Given only a count, cmeans may sort all rows to find distinct ones; these are distinct.
  start <- x[sample(nrow(x), groups), ]
  seconds <- system.time(found <- cmeans(x, start, 1000, m = m))[["elapsed"]]
  rows <- apply(found$centers, 1, function(row) toString(sprintf("%.17g", row)))
  cat(sprintf(
    '{"seconds": %g, "peak": %g, "centers": [%s], "passes": %d, "m": %.17g}\n',
    seconds, resident("VmHWM") - before, toString(sprintf("[%s]", rows)), found$iter, m
  ))
}
