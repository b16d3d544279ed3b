package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import representer.analysis.Gradients;
import representer.analysis.Inspection;
import representer.analysis.NetworkDiagnostics;
import representer.model.internal.Term;

/** How few directions and atoms carry the function. */
final class SpectrumCharts {
  private static final int MOST_VALUES = 64;
  private static final int MOST_LAYERS = 8;

  /** Values under this share of the largest are rounding. */
  private static final double FLOOR = 1e-8;

  private SpectrumCharts() {}

  static List<Chart> of(Inspection inspection) {
    List<Chart> charts = new ArrayList<>();
    Gradients gradients = inspection.gradients();
    if (gradients != null && gradients.features().size() > 1 && gradients.indexRank() > 0) {
      charts.add(
          new Chart(
              "The gradients' spectrum",
              "How fast the function changes along each of its principal directions. The %s above the dashed line make its index rank: the directions that it depends on."
                  .formatted(gradients.indexRank()),
              Axis.linear("direction"),
              Axis.log("singular value"),
              List.of(
                  falling("", gradients.singularValues()),
                  ChartSeries.level(
                      "1% of the largest",
                      new double[] {1, Math.min(MOST_VALUES, gradients.singularValues().length)},
                      gradients.singularValues()[0] / 100))));
    }
    double[] masses =
        inspection.terms().stream().mapToDouble(Term::mass).filter(mass -> mass > 0).toArray();
    if (masses.length > 1) {
      // Even steps on the logarithmic axis are enough.
      double[] ranks =
          IntStream.rangeClosed(0, 200)
              .mapToDouble(i -> Math.rint(Math.pow(masses.length, i / 200.0)))
              .distinct()
              .toArray();
      charts.add(
          new Chart(
              "The atoms' masses",
              "The weights of the %s heaviest atoms in the function. The steeper the fall, the fewer atoms would do."
                  .formatted(masses.length),
              Axis.suiting("rank", ranks),
              Axis.suiting("mass", masses),
              List.of(
                  ChartSeries.line(
                      "",
                      ranks,
                      Arrays.stream(ranks).map(rank -> masses[(int) rank - 1]).toArray()))));
    }
    NetworkDiagnostics network = inspection.network();
    if (network != null) {
      charts.add(
          new Chart(
              "The layers' spectra",
              "The leading singular values of each weight matrix. A sudden drop is the rank to which the penalty has pressed that layer.",
              Axis.linear("index"),
              Axis.log("singular value"),
              IntStream.range(0, Math.min(MOST_LAYERS, network.depth()))
                  .mapToObj(
                      l ->
                          falling("layer " + (l + 1), network.layers().get(l).singularValues())
                              .withPen(l))
                  .toList()));
    }
    return charts;
  }

  private static ChartSeries falling(String name, double[] values) {
    double[] shown =
        Arrays.stream(values)
            .limit(MOST_VALUES)
            .filter(value -> value > FLOOR * values[0])
            .toArray();
    return ChartSeries.marked(
        name, IntStream.rangeClosed(1, shown.length).asDoubleStream().toArray(), shown);
  }
}
