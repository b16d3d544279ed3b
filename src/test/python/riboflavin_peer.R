# Usage: Rscript riboflavin_peer.R riboflavin.csv.gz
# Prints glmnet's objectives on the standardised table, for LassoPublicDataTest.
suppressMessages(library(glmnet))
table <- read.csv(commandArgs(TRUE)[1])
y <- table$y
x <- scale(as.matrix(table[names(table) != "y"])) * sqrt(length(y) / (length(y) - 1))
lambdas <- c(0.3, 0.1, 0.03, 0.01)
fit <- glmnet(x, y, lambda = lambdas, standardize = FALSE, control = list(thresh = 1e-16, maxit = 1e8))
objectives <- colMeans((y - predict(fit, x))^2) / 2 + lambdas * colSums(abs(fit$beta))
cat(sprintf("%g, %.12g, %d\n", lambdas, objectives, fit$df), sep = "")
