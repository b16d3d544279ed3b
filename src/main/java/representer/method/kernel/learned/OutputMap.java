package representer.method.kernel.learned;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.feature.Warp;
import representer.fit.OutputRange;
import representer.fit.Problem;
import representer.fit.Validated;
import representer.fit.tuning.Predictor;
import representer.linalg.Vectors;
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
 * @param withoutFolds the fits without each fold, after a step that has not seen the row at hand
 * @param validation null if no row was scored
 */
public record OutputMap(
    UnaryOperator<FittedFunction> map,
    List<Predictor> withoutFolds,
    Summary.@Nullable Validation validation) {
  /** Held-out rows are drawn from a sample of the table with at most this many estimates. */
  private static final int MOST_CELLS = 1 << 22;

  /** Takes the fit without each of the first folds. */
  public static OutputMap of(Problem problem, List<FittedFunction> fits) {
    if (!problem.loss().family().takesClasses()) {
      UnaryOperator<FittedFunction> clip = function -> OutputRange.clip(function, problem);
      List<Predictor> clipped = fits.stream().map(clip).map(Predictor::of).toList();
      return new OutputMap(clip, clipped, Validated.validation(problem, clipped));
    }
    ClassCalibration calibration =
        new ClassCalibration(
            problem.loss(),
            problem.statistics(),
            IntStream.range(0, fits.size())
                .mapToObj(k -> estimates(problem, fits.get(k), k))
                .toList());
    Warp warp = calibration.fit();
    List<Warp> byHalf = calibration.byHalf();
    return new OutputMap(
        function -> new Adjusted(function, warp),
        fits.stream().map(fit -> crossCalibrated(fit, byHalf)).toList(),
        Validated.validation(problem, calibration.score(byHalf), fits.size()));
  }

  private static Predictor crossCalibrated(FittedFunction fit, List<Warp> byHalf) {
    return arena ->
        block -> {
          double[] all = fit.atAll(block.x(), block.rows());
          for (int i = 0; i < block.rows(); i++) {
            Warp warp = byHalf.get(Folds.half(block.keys()[i]));
            double[] scores = warp.apply(Vectors.row(all, i, fit.outputs()), 1);
            System.arraycopy(scores, 0, all, i * scores.length, scores.length);
          }
          return all;
        };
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
