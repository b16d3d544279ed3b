package representer.method.kernel.learned;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.feature.Warp;
import representer.fit.OutputRange;
import representer.fit.Problem;
import representer.fit.Validated;
import representer.model.internal.Adjusted;
import representer.model.internal.FittedFunction;
import representer.model.internal.Summary;
import representer.rows.Block;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Sample;
import representer.rows.sample.Sampler;

/**
 * The last step of a learned kernel machine, and the held-out errors after it. Estimates of classes
 * are calibrated, and those of numbers are clipped to the labels' range.
 *
 * @param validation null if no row was scored
 */
public record OutputMap(
    UnaryOperator<FittedFunction> map, Summary.@Nullable Validation validation) {
  /** Held-out rows are drawn from a sample of the table with at most this many estimates. */
  private static final int MOST_CELLS = 1 << 22;

  /** Takes the fit without each of the first folds. */
  public static OutputMap of(Problem problem, List<FittedFunction> fits) {
    if (!problem.loss().family().takesClasses()) {
      UnaryOperator<FittedFunction> clip = function -> OutputRange.clip(function, problem);
      return new OutputMap(clip, Validated.validation(problem, fits.stream().map(clip).toList()));
    }
    ClassCalibration calibration =
        new ClassCalibration(
            problem.loss(),
            problem.statistics(),
            IntStream.range(0, fits.size())
                .mapToObj(k -> estimates(problem, fits.get(k), k))
                .toList());
    Warp warp = calibration.fit();
    return new OutputMap(
        function -> new Adjusted(function, warp),
        Validated.validation(problem, calibration.score(), fits.size()));
  }

  /** Draws a fold's held-out rows, with their estimates in place of their features. */
  private static Sample estimates(Problem problem, FittedFunction fit, int fold) {
    Rows rows =
        problem
            .rows()
            .map(
                block -> {
                  Block held = Folds.scoredBy(block, fold);
                  return held.rows() == 0 ? held : held.withX(fit.atAll(held.x(), held.rows()));
                });
    int most = Math.min(Sampler.CAPACITY, MOST_CELLS / problem.loss().outputs());
    return problem.sampler().draw(rows, most, problem.loss());
  }
}
