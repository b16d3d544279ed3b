package representer.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import representer.feature.Warp;
import representer.fit.tuning.Predictor;
import representer.linalg.Arena;
import representer.linalg.RowMajor;
import representer.loss.Quantiles;
import representer.model.internal.Adjusted;
import representer.model.internal.FittedFunction;
import representer.model.internal.Summary;
import representer.rows.Block;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Thinning;
import representer.rows.stats.Medians;

/**
 * A flexible fit lies nearer to its training labels than to new ones, so its quantiles are too
 * close together. This moves each by a constant, until the right share of held-out labels is below
 * it.
 */
public final class QuantileShift {
  /** About the most held-out rows that are used. */
  private static final int ROWS = 1 << 14;

  private QuantileShift() {}

  /** Leaves a fit as it is under any other loss, or if shifts from half the rows harm the rest. */
  public static Validated of(Validated fit, Problem problem) {
    double[] levels = Quantiles.of(problem.loss().details());
    Summary.Validation before = fit.outcome().validation();
    if (levels.length == 0 || before == null) {
      return fit;
    }
    List<Block> residuals = residuals(fit.withoutFolds(), problem);
    double[][] byHalf = {
      shifts(residuals, levels, half -> half == 1), shifts(residuals, levels, half -> half == 0)
    };
    List<Predictor> shifted = fit.withoutFolds().stream().map(one -> shifted(one, byHalf)).toList();
    Summary.Validation after = Validated.validation(problem, shifted);
    if (after == null || !(after.error() < before.error())) {
      return fit;
    }
    FittedFunction function =
        new Adjusted(fit.outcome().function(), adding(shifts(residuals, levels, half -> true)));
    return new Validated(
        fit.outcome().withFunction(OutputRange.clip(function, problem)).withValidation(after),
        shifted);
  }

  /** Returns held-out rows, with their residual at each level in place of their features. */
  private static List<Block> residuals(List<Predictor> withoutFolds, Problem problem) {
    double held =
        (double) problem.statistics().rows()
            * withoutFolds.size()
            / Math.max(withoutFolds.size(), problem.scheme().parts());
    Rows sample = problem.rows().map(Thinning.of(ROWS, held, new double[0]));
    int levels = problem.loss().outputs();
    List<Block> all = new ArrayList<>();
    for (int k = 0; k < withoutFolds.size(); k++) {
      int fold = k;
      try (Arena arena = new Arena()) {
        Function<Block, double[]> predict = withoutFolds.get(fold).open(arena);
        for (Block block :
            LocalRows.gather(sample.map(own -> Folds.scoredBy(own, fold))).blocks()) {
          double[] f = predict.apply(block);
          Arrays.setAll(f, at -> block.y()[at / levels] - f[at]);
          all.add(block.withX(f));
        }
      }
    }
    return all;
  }

  private static double[] shifts(List<Block> residuals, double[] levels, IntPredicate halves) {
    List<Block> blocks =
        residuals.stream()
            .map(
                block ->
                    block.select(
                        IntStream.range(0, block.rows())
                            .filter(i -> halves.test(Folds.half(block, i)))
                            .toArray()))
            .filter(block -> block.rows() > 0)
            .toList();
    double weight = blocks.stream().flatMapToDouble(block -> Arrays.stream(block.weights())).sum();
    double[] shifts = new double[levels.length];
    for (int c = 0; c < levels.length && weight > 0; c++) {
      int[] column = {c};
      Rows own =
          new LocalRows(blocks)
              .map(block -> block.withY(RowMajor.columns(block.x(), column, levels.length)));
      shifts[c] = Medians.quantiles(own, new double[] {levels[c]}, weight)[0];
    }
    return shifts;
  }

  private static Predictor shifted(Predictor fit, double[][] byHalf) {
    return arena -> {
      Function<Block, double[]> predict = fit.open(arena);
      return block -> {
        double[] f = predict.apply(block);
        int levels = byHalf[0].length;
        Arrays.setAll(f, at -> f[at] + byHalf[Folds.half(block, at / levels)][at % levels]);
        return f;
      };
    };
  }

  private static Warp adding(double[] shifts) {
    double[][] knots = new double[shifts.length][];
    double[][] values = new double[shifts.length][];
    for (int c = 0; c < shifts.length; c++) {
      knots[c] = new double[] {0, shifts[c] == 0 ? 1 : Math.abs(shifts[c])};
      values[c] = new double[] {shifts[c], shifts[c] + knots[c][1]};
    }
    return new Warp(knots, values);
  }
}
