package representer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.analysis.Anatomy;
import representer.analysis.Gradients;
import representer.analysis.Inspection;
import representer.linalg.Vectors;
import representer.model.internal.Term;

/** How few features, directions and atoms carry the function. */
final class SpectrumCharts {
  private static final int MOST_FEATURES = 12;
  private static final int MOST_VALUES = 64;
  private static final int MOST_LAYERS = 8;

  /** Values under this share of the largest are rounding. */
  private static final double FLOOR = 1e-8;

  private SpectrumCharts() {}

  static List<Chart> of(Inspection inspection) {
    List<Chart> charts = new ArrayList<>();
    Gradients gradients = inspection.gradients();
    if (gradients != null && gradients.features().size() > 1 && gradients.indexRank() > 0) {
      charts.add(importance(gradients));
      charts.add(
          new Chart(
              "The gradients' spectrum",
              "How fast the function changes along each of its principal directions. The %s above the dashed line make its index rank: the directions that it depends on."
                  .formatted(gradients.indexRank()),
              Axis.linear("direction"),
              Axis.log("singular value"),
              List.of(
                  falling("", gradients.singularValues()),
                  Trace.guide(
                          "1% of the largest",
                          new double[] {
                            1, Math.min(MOST_VALUES, gradients.singularValues().length)
                          },
                          Vectors.times(gradients.singularValues()[0], new double[] {0.01, 0.01}))
                      .withPen(Plotter.SOLID))));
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
              "Each atom's weight in the function, heaviest first. The steeper the fall, the fewer atoms would do.",
              Axis.log("rank"),
              Axis.log("mass"),
              List.of(
                  Trace.line(
                      "",
                      ranks,
                      Arrays.stream(ranks).map(rank -> masses[(int) rank - 1]).toArray()))));
    }
    Anatomy network = inspection.network();
    if (network != null) {
      charts.add(
          new Chart(
              "The layers' spectra",
              "The leading singular values of each weight matrix. A sudden drop is the rank to which the penalty has pressed that layer.",
              Axis.linear("index"),
              Axis.log("singular value"),
              IntStream.range(0, Math.min(MOST_LAYERS, network.depth()))
                  .mapToObj(
                      l -> falling("layer " + (l + 1), network.layers().get(l).singularValues()))
                  .toList()));
    }
    return charts;
  }

  /** Returns the features, the most important first. */
  static int[] ranked(Gradients gradients) {
    return IntStream.range(0, gradients.importance().length)
        .boxed()
        .sorted(Comparator.comparingDouble(j -> -gradients.importance()[j]))
        .mapToInt(j -> j)
        .toArray();
  }

  private static Chart importance(Gradients gradients) {
    int[] ranked = ranked(gradients);
    int count = Math.min(MOST_FEATURES, ranked.length);
    int[] rising = IntStream.range(0, count).map(i -> ranked[count - 1 - i]).toArray();
    double[] shares = Vectors.rows(gradients.importance(), rising, 1);
    double[] places = IntStream.range(0, count).asDoubleStream().toArray();
    return new Chart(
        "The features that matter",
        "Each feature's share of the mean squared gradient, in scaled features. Near 0 the model ignores it.",
        Axis.linear("share"),
        Axis.categories(
            "feature", Arrays.stream(rising).mapToObj(gradients.features()::get).toList()),
        List.of(
            Trace.spans(new double[count], shares, places).withPen(0),
            Trace.points("", shares, places).withPen(0)));
  }

  private static Trace falling(String name, double[] values) {
    double[] shown =
        Arrays.stream(values)
            .limit(MOST_VALUES)
            .filter(value -> value > FLOOR * values[0])
            .toArray();
    return Trace.marked(
        name, IntStream.rangeClosed(1, shown.length).asDoubleStream().toArray(), shown);
  }
}
