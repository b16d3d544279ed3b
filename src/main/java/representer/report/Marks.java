package representer.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Vectors;
import representer.model.internal.AtomExpansion;
import representer.model.internal.FittedFunction;
import representer.model.internal.KernelExpansion;
import representer.model.internal.Network;
import representer.model.internal.PiecewisePolynomial;
import representer.model.internal.ThinPlate;
import representer.model.internal.WaveletCurve;
import representer.space.KernelSections;
import representer.space.dictionary.Atom;

/**
 * Where a function's atoms lie among the scaled features, the heaviest first. Waves, and kernel
 * sections under a learned metric, have no such place.
 *
 * @param points knots and centres
 * @param ridges w and then b, of the planes w.x + b = 0 on which atoms bend
 */
record Marks(List<double[]> points, List<double[]> ridges) {
  private static final int MOST = 60;

  private record Mark(double[] place, double mass) {}

  static Marks of(FittedFunction function, int width) {
    List<Mark> marks =
        marks(function, width)
            .filter(mark -> mark.mass() > 0)
            .sorted(Comparator.comparingDouble(Mark::mass).reversed())
            .limit(MOST)
            .toList();
    List<double[]> places = marks.stream().map(Mark::place).toList();
    return new Marks(
        places.stream().filter(place -> place.length == width).toList(),
        places.stream().filter(place -> place.length > width).toList());
  }

  /** Returns the places on a line, which is all there is with one feature. */
  double[] onLine() {
    return DoubleStream.concat(
            points.stream().mapToDouble(point -> point[0]),
            ridges.stream().mapToDouble(ridge -> -ridge[1] / ridge[0]))
        .toArray();
  }

  private static Stream<Mark> marks(FittedFunction function, int width) {
    if (function instanceof PiecewisePolynomial spline) {
      return IntStream.range(1, spline.knots().length).mapToObj(j -> knot(spline, j));
    } else if (function instanceof WaveletCurve curve) {
      return curve.details().stream()
          .map(detail -> new Mark(new double[] {detail.place()}, detail.mass()));
    } else if (function instanceof ThinPlate plate) {
      return centres(plate.centres(), width, plate.coefficients(), plate.outputs());
    } else if (function instanceof KernelExpansion kernel
        && kernel.metric().isIdentity()
        && kernel.combination().features() instanceof KernelSections sections) {
      return centres(
          sections.centres(), width, kernel.combination().coefficients(), kernel.outputs());
    } else if (function instanceof Network network
        && network.layers().size() > 1
        && network.layers().get(0).isRelu()) {
      return neurons(network.layers().get(0), network.layers().get(1), width);
    } else if (function instanceof AtomExpansion expansion) {
      AtomExpansion.Step step = expansion.steps().get(expansion.chosen());
      return IntStream.range(0, step.places().length)
          .boxed()
          .flatMap(
              term ->
                  places(expansion.atoms().get(step.places()[term]), width)
                      .map(
                          place ->
                              new Mark(
                                  place,
                                  Vectors.rowNorm(step.coefficients(), term, function.outputs()))));
    }
    return Stream.empty();
  }

  /** A knot's mass is the jump in the pieces' highest coefficient. */
  private static Mark knot(PiecewisePolynomial spline, int j) {
    double[] all = spline.coefficients();
    int piece = all.length / spline.knots().length;
    int top = (j + 1) * piece - spline.outputs();
    return new Mark(
        new double[] {spline.knots()[j]},
        Vectors.squaredDistance(all, top, all, top - piece, spline.outputs()));
  }

  /** The coefficients have a row for each output, which starts with those of the centres. */
  private static Stream<Mark> centres(
      double[] centres, int width, double[] coefficients, int outputs) {
    int stride = coefficients.length / outputs;
    return IntStream.range(0, centres.length / width)
        .mapToObj(
            j ->
                new Mark(
                    Vectors.row(centres, j, width),
                    IntStream.range(0, outputs)
                        .mapToDouble(c -> Math.abs(coefficients[c * stride + j]))
                        .sum()));
  }

  private static Stream<Mark> neurons(Network.Layer layer, Network.Layer next, int width) {
    int units = layer.biases().length;
    double[] outward = Vectors.transpose(next.weights(), next.biases().length, units);
    return IntStream.range(0, units)
        .mapToObj(
            k -> {
              double[] ridge = Arrays.copyOf(Vectors.row(layer.weights(), k, width), width + 1);
              ridge[width] = layer.biases()[k];
              return new Mark(
                  ridge,
                  Vectors.rowNorm(layer.weights(), k, width)
                      * Vectors.rowNorm(outward, k, next.biases().length));
            });
  }

  /** The parameters are those of the saved format. */
  private static Stream<double[]> places(Atom atom, int width) {
    double[] p = atom.parameters();
    return switch (atom.family().name().replaceFirst(":.*", "")) {
      case "relu", "power", "sigmoid" -> Stream.of(p);
      case "gaussian" -> Stream.of(Arrays.copyOf(p, width));
      case "hinge" ->
          IntStream.of(0, 3)
              .filter(at -> p[at + 1] != 0)
              .mapToObj(
                  at -> {
                    double[] ridge = new double[width + 1];
                    ridge[(int) p[at]] = 1;
                    ridge[width] = -p[at + 2];
                    return ridge;
                  });
      default -> Stream.empty();
    };
  }
}
