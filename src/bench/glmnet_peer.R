# Usage: FOLDER. Reads z (column-major), y and lambdas as raw doubles; writes the path and its time.
suppressMessages(library(glmnet))
setwd(commandArgs(TRUE)[1])
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y")
z <- read("z")
dim(z) <- c(length(y), length(z) / length(y))
lambdas <- read("lambdas")
seconds <- system.time(fit <- glmnet(z, y, lambda = lambdas, standardize = FALSE))[["elapsed"]]
writeBin(as.vector(as.matrix(fit$beta)), "path")
writeBin(seconds, "seconds")
