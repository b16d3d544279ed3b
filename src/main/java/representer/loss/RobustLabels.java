package representer.loss;

import java.io.Serializable;
import representer.rows.Rows;
import representer.rows.stats.Medians;
import representer.rows.stats.TableStatistics;

/** Each label's median and a deviation that outliers do not move, which is above 0. */
record RobustLabels(double[] medians, double[] deviations) implements Serializable {
  /** Labels further than this many deviations from their median count as outliers. */
  private static final double OUTLIER = 4;

  static RobustLabels of(Rows rows, TableStatistics statistics) {
    double[] medians = Medians.of(rows, statistics.labels().width(), statistics.weight());
    double[] deviations = Medians.ofDistances(rows, medians, statistics.weight());
    for (int c = 0; c < deviations.length; c++) {
      // When most labels are equal there is no robust deviation, and the plain one stands in.
      deviations[c] =
          deviations[c] > 0
              ? Medians.MAD_TO_DEVIATION * deviations[c]
              : statistics.labels().deviation(c);
      // A constant label has neither, and any number above 0 will do.
      deviations[c] = deviations[c] > 0 ? deviations[c] : Math.max(1, Math.abs(medians[c]));
    }
    return new RobustLabels(medians, deviations);
  }

  /** Clips a label, so that an outlier cannot steer a least-squares stand-in. */
  double clip(int label, double value) {
    double reach = OUTLIER * deviations[label];
    return Math.max(medians[label] - reach, Math.min(medians[label] + reach, value));
  }

  RobustLabels centred() {
    return new RobustLabels(new double[medians.length], deviations);
  }
}
