package representer.method.sparse.measure;

import java.util.Arrays;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;

/** Evaluates atoms of any family and any number of outputs, in double. */
final class LinkEvaluator implements TileEvaluator {
  private final MeasureSpace space;
  private final Matrix weights;
  private final Matrix amplitudes;
  private final Matrix inputs;
  private final Matrix values;
  private final Matrix linkDerivatives;
  private final Matrix outputs;
  private final Matrix byWeights;
  private final Matrix byAmplitudes;
  private final double[] byPolynomial;
  private final double[] line;
  private final double[] spare;

  /** The first tile overwrites the gradient, and later ones add to it. */
  private double kept;

  LinkEvaluator(MeasureSpace space, int atoms, int length, Arena arena) {
    this.space = space;
    weights = arena.matrix(Precision.DOUBLE, atoms, space.inputs());
    amplitudes = arena.matrix(Precision.DOUBLE, atoms, space.outputs());
    inputs = arena.matrix(Precision.DOUBLE, space.inputs(), length);
    values = arena.matrix(Precision.DOUBLE, atoms, length);
    linkDerivatives = arena.matrix(Precision.DOUBLE, atoms, length);
    outputs = arena.matrix(Precision.DOUBLE, space.outputs(), length);
    byWeights = arena.matrix(Precision.DOUBLE, atoms, space.inputs());
    byAmplitudes = arena.matrix(Precision.DOUBLE, atoms, space.outputs());
    byPolynomial = new double[space.free().size() * space.outputs()];
    line = new double[length];
    spare = new double[length];
  }

  /** Returns one that holds a measure's atoms. */
  static LinkEvaluator of(MeasureSpace space, AtomicMeasure measure, int length, Arena arena) {
    LinkEvaluator evaluator = new LinkEvaluator(space, measure.size(), length, arena);
    evaluator.set(space.weights(measure.positions()), space.amplitudes(measure));
    return evaluator;
  }

  @Override
  public void set(double[] newWeights, double[] newAmplitudes) {
    weights.writeAll(newWeights, 0);
    amplitudes.writeAll(newAmplitudes, 0);
    Arrays.fill(byPolynomial, 0);
    kept = 0;
  }

  @Override
  public void forward(RowTile tile, double[] polynomial, double[][] f) {
    for (int c = 0; c < f.length; c++) {
      Arrays.fill(f[c], 0);
      for (int t = 0; t < tile.monomials.length; t++) {
        Vectors.add(polynomial[t * f.length + c], tile.monomials[t], f[c]);
      }
    }
    if (values.rows() == 0) {
      return;
    }
    link(tile);
    Products.multiply(1, amplitudes, true, values, false, 0, outputs);
    for (int c = 0; c < f.length; c++) {
      outputs.read(c, line, 0);
      Vectors.add(1, line, f[c]);
    }
  }

  private void link(RowTile tile) {
    for (int k = 0; k < inputs.rows(); k++) {
      inputs.write(k, tile.inputs[k], 0);
    }
    Products.project(weights, inputs, values);
    for (int j = 0; j < values.rows(); j++) {
      values.read(j, line, 0);
      space.family().link(line, spare);
      values.write(j, line, 0);
      linkDerivatives.write(j, spare, 0);
    }
  }

  @Override
  public void correlate(RowTile tile) {
    link(tile);
    addByAtoms(tile, /* withWeights= */ true);
  }

  /** Returns the links' values on the tile that last went forward, a row an atom. */
  Matrix values() {
    return values;
  }

  /** Returns their derivatives there. */
  Matrix linkDerivatives() {
    return linkDerivatives;
  }

  @Override
  public void backward(RowTile tile, boolean withWeights) {
    addByAtoms(tile, withWeights);
    tile.addPolynomialGradient(byPolynomial);
  }

  private void addByAtoms(RowTile tile, boolean withWeights) {
    for (int c = 0; c < outputs.rows(); c++) {
      outputs.write(c, tile.gradients[c], 0);
    }
    Products.multiply(1, values, false, outputs, true, kept, byAmplitudes);
    if (withWeights) {
      addByWeights();
    }
    kept = 1;
  }

  private void addByWeights() {
    Products.multiply(1, amplitudes, false, outputs, false, 0, values);
    for (int j = 0; j < values.rows(); j++) {
      values.read(j, line, 0);
      linkDerivatives.read(j, spare, 0);
      multiply(spare, line);
      values.write(j, line, 0);
    }
    Products.multiply(1, values, false, inputs, true, kept, byWeights);
  }

  static void multiply(double[] factors, double[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] *= factors[i];
    }
  }

  @Override
  public Gradient gradient() {
    return new Gradient(byWeights.toArray(), byAmplitudes.toArray(), byPolynomial.clone());
  }
}
