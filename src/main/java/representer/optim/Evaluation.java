package representer.optim;

/**
 * A function at one point.
 *
 * @param scaled the gradient times the preconditioner's inverse
 */
public record Evaluation(double[] point, double value, double[] gradient, double[] scaled) {}
