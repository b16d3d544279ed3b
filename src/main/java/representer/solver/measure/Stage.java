package representer.solver.measure;

import java.util.List;
import representer.data.Block;
import representer.data.Rows;
import representer.linalg.Precision;

/**
 * Rows to work on: a sample, or all.
 *
 * @param blocks the rows, if they are on the driver; else none
 * @param size how many they are
 */
record Stage(Training training, Rows rows, List<Block> blocks, long size) {
  Space space() {
    return training.space();
  }

  boolean isLocal() {
    return !blocks.isEmpty();
  }

  double[][] gradient(Measure measure, Precision precision) {
    return rows.run(new GradientPass(training, measure, precision));
  }

  double[][] grams(Measure measure, boolean withSlopes) {
    return rows.run(new GramPass(training, measure, withSlopes));
  }

  Reading read(Measure measure) {
    double[][] sums = gradient(measure, Precision.DOUBLE);
    return new Reading(
        measure,
        sums[GradientPass.TOTALS][0],
        sums[GradientPass.TOTALS][1],
        space().timesEach(space().gains(measure.positions()), sums[GradientPass.BY_AMPLITUDES]),
        sums[GradientPass.BY_POLYNOMIAL]);
  }
}
