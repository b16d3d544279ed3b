package representer.method.network;

import java.util.Arrays;
import java.util.stream.IntStream;
import representer.linalg.Spectrum;
import representer.linalg.Vectors;

/**
 * Lowers R without changing the function. ReLU is homogeneous, so a unit can be rescaled until its
 * weights in and out are equally long. A linear layer can be mixed by any invertible matrix, and is
 * best when its units are the singular directions of its product with the next.
 */
final class Balance {
  /** Units with this share of their layer's mass are no more than the rounding of float. */
  private static final double NEGLIGIBLE = 1e-8;

  private static final double BALANCED = 1e-7;
  private static final int MOST_SWEEPS = 500;

  private static final int WIDEST_MIXED = 1024;

  /** Eigenvalues below this share of the largest are rounding. */
  private static final double RANK = 1e-14;

  private Balance() {}

  /** Returns the balanced network, without the units that do nothing. */
  static Weights of(Objective objective, Weights weights) {
    EditableNetwork network = new EditableNetwork(objective, weights);
    dropIdle(network);
    for (int l = 0; l < network.hiddenLayers(); l++) {
      if (!network.isRelu(l) && network.units(l) <= WIDEST_MIXED) {
        mix(network, l);
      }
    }
    sweep(network);
    dropIdle(network);
    double imbalance = 1;
    for (int sweeps = 0; sweeps < MOST_SWEEPS && imbalance > BALANCED; sweeps++) {
      imbalance = sweep(network);
    }
    return network.weights();
  }

  private static void dropIdle(EditableNetwork network) {
    for (boolean changed = true; changed; ) {
      changed = false;
      // Behind a layer that passes nothing on, every unit is a constant.
      boolean cut = false;
      for (int l = 0; l < network.hiddenLayers(); l++) {
        double[] masses = network.masses(l);
        double total = Arrays.stream(masses).sum();
        cut |= total < NEGLIGIBLE * NEGLIGIBLE;
        double least = cut ? total : NEGLIGIBLE * total;
        changed |= network.drop(l, j -> masses[j] <= least);
      }
      for (int l = network.hiddenLayers() - 1; l >= 0 && cut; l--) {
        changed |= network.drop(l, j -> true);
      }
    }
  }

  /** Balances each unit in turn, and returns the greatest relative change. */
  private static double sweep(EditableNetwork network) {
    double greatest = 0;
    for (int l = 0; l < network.hiddenLayers(); l++) {
      double[] in = network.incomingNorms(l);
      double[] out = network.outgoingNorms(l);
      double[] factors = new double[in.length];
      for (int j = 0; j < in.length; j++) {
        factors[j] = in[j] > 0 && out[j] > 0 ? Math.sqrt(out[j] / in[j]) : 1;
        greatest = Math.max(greatest, Math.abs(factors[j] - 1));
      }
      network.rescale(l, factors);
    }
    return greatest;
  }

  /**
   * With A this layer and B the next, whitens A's rows, and then rotates so that B's columns are
   * orthogonal too. Rescaling each unit then leaves both with the roots of BA's singular values.
   */
  private static void mix(EditableNetwork network, int layer) {
    int units = network.units(layer);
    double root = Math.sqrt(network.biasCost(layer));
    for (int j = 0; j < units && root == 0; j++) {
      network.passOnBias(layer, j);
    }
    double[][] a = network.rows(layer);
    double[][] next = network.rows(layer + 1);
    double[][] b =
        Arrays.stream(next).map(row -> Arrays.copyOf(row, units)).toArray(double[][]::new);
    double[][] costed = Arrays.stream(a).map(double[]::clone).toArray(double[][]::new);
    Arrays.stream(costed).forEach(row -> row[row.length - 1] *= root);

    Spectrum rows = squares(costed);
    double largest = rows.values()[units - 1];
    int[] kept = IntStream.range(0, units).filter(i -> rows.values()[i] > RANK * largest).toArray();
    if (kept.length == 0) {
      return;
    }
    double[][] white = times(scaled(rows, kept, -0.5), a);
    double[][] columns = times(scaled(rows, kept, 0.5), transpose(b));
    double[][] rotation = scaled(squares(columns), IntStream.range(0, kept.length).toArray(), 0);
    double[][] mixed = transpose(times(rotation, columns));
    for (int i = 0; i < next.length; i++) {
      double bias = next[i][units];
      next[i] = Arrays.copyOf(mixed[i], kept.length + 1);
      next[i][kept.length] = bias;
    }
    network.setRows(layer, times(rotation, white));
    double[] out = network.outgoingNorms(layer);
    network.rescale(layer, Arrays.stream(out).map(x -> x > 0 ? Math.sqrt(x) : 1).toArray());
  }

  /** Decomposes m m'. */
  private static Spectrum squares(double[][] m) {
    return Spectrum.of(
        Arrays.stream(times(m, transpose(m))).flatMapToDouble(Arrays::stream).toArray(), m.length);
  }

  /** Returns some eigenvectors as rows, each times a power of its eigenvalue. */
  private static double[][] scaled(Spectrum spectrum, int[] kept, double power) {
    int size = spectrum.values().length;
    return Arrays.stream(kept)
        .mapToObj(
            i ->
                Vectors.times(
                    Math.pow(spectrum.values()[i], power),
                    Vectors.row(spectrum.vectors(), i, size)))
        .toArray(double[][]::new);
  }

  private static double[][] times(double[][] left, double[][] right) {
    double[][] product = new double[left.length][right[0].length];
    for (int i = 0; i < left.length; i++) {
      for (int k = 0; k < right.length; k++) {
        Vectors.add(left[i][k], right[k], product[i]);
      }
    }
    return product;
  }

  private static double[][] transpose(double[][] m) {
    return IntStream.range(0, m[0].length)
        .mapToObj(j -> Arrays.stream(m).mapToDouble(row -> row[j]).toArray())
        .toArray(double[][]::new);
  }
}
