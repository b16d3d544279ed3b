package representer.model.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.model.internal.Network.Layer;
import representer.space.Units;
import representer.space.dictionary.Atom;
import representer.space.dictionary.AtomFamily;
import representer.space.dictionary.LinearAtoms;
import representer.space.dictionary.ReluAtoms;

/** Reads a network with at most one ReLU layer as a sum of atoms. */
final class Neurons {
  private Neurons() {}

  /** A neuron's mass is |v| |w|. A deeper network is no such sum, and has no terms. */
  static List<Term> terms(Network network, Units units) {
    if (network.layers().stream().filter(Layer::isRelu).count() > 1) {
      return List.of();
    }
    List<Layer> layers = network.collapsed().layers();
    Layer first = layers.get(0);
    Layer last = layers.get(layers.size() - 1);
    int width = first.inputs();
    int outputs = last.units();
    double[] intercept = last.biases().clone();
    double[] linear = Arrays.copyOf(network.skip(), outputs * width);
    List<Atom> atoms = new ArrayList<>();
    DoubleStream.Builder coefficients = DoubleStream.builder();
    if (layers.size() == 1) {
      Vectors.add(1, first.weights(), linear);
    }
    for (int k = 0; k < first.units() && layers.size() == 2; k++) {
      double[] outward = RowMajor.columns(last.weights(), new int[] {k}, first.units());
      double length = Vectors.rowNorm(first.weights(), k, width);
      if (length == 0) {
        Vectors.add(Math.max(0, first.biases()[k]), outward, intercept);
      } else if (Vectors.dot(outward, outward) > 0) {
        double[] atom = Arrays.copyOf(Vectors.row(first.weights(), k, width), width + 1);
        atom[width] = first.biases()[k];
        atoms.add(new Atom(new ReluAtoms(), Vectors.times(1 / length, atom)));
        Arrays.stream(outward).forEach(v -> coefficients.add(v * length));
      }
    }
    List<Term> free = new ArrayList<>();
    for (int j = 0; j < width; j++) {
      double[] slopes = RowMajor.columns(linear, new int[] {j}, width);
      if (Vectors.dot(slopes, slopes) > 0) {
        AtomFamily.Formula formula = new LinearAtoms().formula(new double[] {j}, units);
        Vectors.add(formula.offset(), slopes, intercept);
        free.add(Term.of(formula.text(), Vectors.times(formula.factor(), slopes), 0));
      }
    }
    AtomExpansion.Step step =
        new AtomExpansion.Step(
            IntStream.range(0, atoms.size()).toArray(), coefficients.build().toArray(), intercept);
    List<Term> terms = new ArrayList<>(new AtomExpansion(atoms, List.of(step), 0).terms(units));
    terms.addAll(1, free);
    return terms;
  }
}
