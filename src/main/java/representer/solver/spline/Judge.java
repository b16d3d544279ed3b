package representer.solver.spline;

import java.util.List;
import representer.model.internal.Summary;
import representer.solver.tuning.Scores;

/** A way to estimate the error of a lambda on new rows. */
interface Judge<F> {
  /**
   * The fits at one lambda.
   *
   * @param fits one for each fold, or the one fit to all rows
   */
  record Trial<F>(double lambda, List<F> fits, Scores scores) {}

  /** Returns the lambda to start from. */
  double ceiling();

  /** Returns the fits to start from. */
  List<F> starts();

  Trial<F> judge(double lambda, List<F> starts);

  Summary.Validation report(Trial<F> trial);
}
