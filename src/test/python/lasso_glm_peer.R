# Writes glmnet's objectives under log links, for LassoPeerTest. Run it from the project's root.
suppressMessages(library(glmnet))
table <- as.matrix(read.csv("src/test/resources/peers/lasso-table.csv", header = FALSE))
x <- table[, 1:12]
labels <- list(
  poisson = floor(exp(table[, 13] / 3)),
  gamma = exp(table[, 13] / 3),
  tweedie = pmax(0, table[, 13])
)

tweedie <- quasipoisson()
tweedie$variance <- function(mu) mu^1.5
tweedie$dev.resids <- function(y, mu, wt) 4 * wt * (sqrt(y) - sqrt(mu))^2 / sqrt(mu)
families <- list(poisson = poisson(), gamma = Gamma("log"), tweedie = tweedie)

control <- list(thresh = 1e-16, epsnr = 1e-14, mxitnr = 1000)
lambdas <- c(0.5, 0.1, 0.01)
lines <- character()
for (name in names(families)) {
  y <- labels[[name]]
  fit <- glmnet(x, y, families[[name]], lambda = lambdas, standardize = FALSE, control = control)
  means <- predict(fit, x, type = "response")
  losses <- apply(means, 2, function(mu) mean(families[[name]]$dev.resids(y, mu, 1)) / 2)
  objectives <- losses + lambdas * colSums(abs(fit$beta))
  lines <- c(lines, sprintf("%s,%g,%.12g", name, lambdas, objectives))
}
writeLines(lines, "src/test/resources/peers/lasso-glm.csv")
