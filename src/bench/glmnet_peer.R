# Usage: FOLDER. Reads y, lambdas and z as raw doubles; writes the path and its time.
# A dense z is column-major. A sparse one is its entries, beside their rows and columns from 0.
suppressMessages(library(glmnet))
setwd(commandArgs(TRUE)[1])
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y")
z <- read("z")
if (file.exists("rows")) {
  z <- Matrix::sparseMatrix(read("rows"), read("columns"), x = z, index1 = FALSE)
} else {
  dim(z) <- c(length(y), length(z) / length(y))
}
lambdas <- read("lambdas")
seconds <- system.time(fit <- glmnet(z, y, lambda = lambdas, standardize = FALSE))[["elapsed"]]
writeBin(as.vector(as.matrix(fit$beta)), "path")
writeBin(seconds, "seconds")
