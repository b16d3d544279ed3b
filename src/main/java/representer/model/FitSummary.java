package representer.model;

import java.util.List;

/** What a fit reached. Later releases may add methods, so do not implement this interface. */
public interface FitSummary {
  /** Returns the method's name on the command line, such as {@code kernel}. */
  String method();

  /** Returns the number of rows fitted, not counting those of weight 0 or with no label. */
  long rows();

  /** Returns the penalty's weight, as given or as chosen by validation. */
  double lambda();

  /** Returns the weighted mean loss plus lambda times {@link #norm()}. */
  double objective();

  /** Returns the penalty R(f); for a kernel machine, half the squared RKHS norm. */
  double norm();

  /** Returns the number of terms in the fitted function, apart from its intercept. */
  long atoms();

  /** Returns how far the objective may be above its minimum, as a share of the objective. */
  double gap();

  /** Returns {@code proved}, {@code estimated} or {@code none}. */
  String gapKind();

  /** Says whether the fit reached its tolerance with no limit cutting it short. */
  boolean converged();

  /** Returns the number of trips over the rows, tuning included. */
  int passes();

  /** Returns the slowest BLAS that took part: {@code openblas} or {@code java}. */
  String blas();

  /** Returns the time of the fit alone, after the data was read. */
  double seconds();

  List<String> warnings();

  /** Returns all of the above, the values chosen and the validation error, as a JSON object. */
  String toJson();
}
