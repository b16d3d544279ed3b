package representer.spark.boosting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.ml.tree.ContinuousSplit;
import org.apache.spark.ml.tree.InternalNode;
import org.apache.spark.ml.tree.Node;
import representer.linalg.Vectors;
import representer.model.internal.FittedFunction;
import representer.store.Npy;
import representer.store.Stored;

/**
 * Boosted trees as flat arrays, so that they are scored like any other function.
 *
 * @param trees by output and then stage. A node is three numbers: its feature, its threshold and
 *     the place of its right child; or, for a leaf, -1 and its value. A left child comes next.
 * @param offsets an output is its offset plus its scale times the sum of its trees
 * @param oneAgainstRest whether that is the log odds of a class against all others
 */
record Forest(double[][][] trees, double[] offsets, double[] scales, boolean oneAgainstRest)
    implements FittedFunction {
  static final int NODE = 3;

  static double[] flatten(Node root, double weight) {
    List<double[]> nodes = new ArrayList<>();
    flatten(root, weight, nodes);
    return nodes.stream().flatMapToDouble(Arrays::stream).toArray();
  }

  private static void flatten(Node node, double weight, List<double[]> nodes) {
    double[] flat = {-1, weight * node.prediction(), 0};
    nodes.add(flat);
    if (node instanceof InternalNode fork) {
      flat[0] = fork.split().featureIndex();
      flat[1] = ((ContinuousSplit) fork.split()).threshold();
      flatten(fork.leftChild(), weight, nodes);
      flat[2] = NODE * nodes.size();
      flatten(fork.rightChild(), weight, nodes);
    }
  }

  int stages() {
    return trees[0].length;
  }

  Forest first(int stages) {
    double[][][] kept =
        Arrays.stream(trees).map(own -> Arrays.copyOf(own, stages)).toArray(double[][][]::new);
    return new Forest(kept, offsets, scales, oneAgainstRest);
  }

  long leaves() {
    return Arrays.stream(trees)
        .flatMap(Arrays::stream)
        .mapToLong(tree -> (tree.length / NODE + 1) / 2)
        .sum();
  }

  /** Adds one stage's trees at a point to the sums. */
  void addStage(int stage, double[] x, double[] sums) {
    for (int c = 0; c < sums.length; c++) {
      double[] tree = trees[c][stage];
      int at = 0;
      while (tree[at] >= 0) {
        at = x[(int) tree[at]] <= tree[at + 1] ? at + NODE : (int) tree[at + 2];
      }
      sums[c] += tree[at + 1];
    }
  }

  /** Among classes, the softmax of the logs of their own probabilities normalises those. */
  double[] outputsOf(double[] sums) {
    return IntStream.range(0, sums.length)
        .mapToDouble(c -> offsets[c] + scales[c] * sums[c])
        .map(f -> oneAgainstRest ? Math.min(f, 0) - Math.log1p(Math.exp(-Math.abs(f))) : f)
        .toArray();
  }

  @Override
  public int outputs() {
    return trees.length;
  }

  @Override
  public double[] at(double[] x) {
    double[] sums = new double[outputs()];
    for (int stage = 0; stage < stages(); stage++) {
      addStage(stage, x, sums);
    }
    return outputsOf(sums);
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    return IntStream.range(0, rows)
        .mapToObj(i -> at(Vectors.row(x, i, x.length / rows)))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  /** Trees are flat between their thresholds. */
  @Override
  public double[] jacobian(double[] x) {
    return new double[outputs() * x.length];
  }

  /** Gives a comparison its size. No model folder holds this kind. */
  @Override
  public Stored store() {
    double[] nodes =
        Arrays.stream(trees).flatMap(Arrays::stream).flatMapToDouble(Arrays::stream).toArray();
    return new Stored("trees", Map.of(), Map.of("nodes", new Npy(nodes, NODE)));
  }
}
