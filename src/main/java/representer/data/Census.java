package representer.data;

import java.io.Serializable;
import java.util.Iterator;
import java.util.stream.IntStream;
import representer.linalg.Backend;
import representer.linalg.Vectors;

/** What the first pass learns of a table. */
public final class Census implements Serializable {
  private static final long serialVersionUID = 1;

  private final Moments features;
  private final Moments labels;
  private final double[] classWeights;
  private long rows;
  private String blas = Backend.name();

  private Census(int width, int labelCount, int classes) {
    features = new Moments(width);
    labels = new Moments(labelCount);
    classWeights = new double[classes];
  }

  public static Census of(Rows rows, Columns columns) {
    return rows.run(
        new Count(columns.features().size(), columns.labels().size(), columns.classes().size()));
  }

  public long rows() {
    return rows;
  }

  public double weight() {
    return features.weight();
  }

  public Moments features() {
    return features;
  }

  public Moments labels() {
    return labels;
  }

  /** Returns each class's share of the weight. */
  public double[] classShares() {
    return Vectors.times(1 / weight(), classWeights);
  }

  /** Returns the features that are not constant. */
  public int[] varyingFeatures() {
    return IntStream.range(0, features.width()).filter(features::varies).toArray();
  }

  /** Returns the slowest BLAS in any process that holds rows. */
  public String blas() {
    return blas;
  }

  private record Count(int width, int labels, int classes) implements Pass<Census> {
    @Override
    public Census sum(Iterator<Block> blocks) {
      Census census = new Census(width, labels, classes);
      while (blocks.hasNext()) {
        Block block = blocks.next();
        census.rows += block.rows();
        for (int i = 0; i < block.rows(); i++) {
          double weight = block.weights()[i];
          census.features.add(block.x(), i * width, weight);
          census.labels.add(block.y(), i * labels, weight);
          if (classes > 0) {
            census.classWeights[(int) block.y()[i]] += weight;
          }
        }
      }
      return census;
    }

    @Override
    public Census merge(Census left, Census right) {
      left.rows += right.rows;
      left.features.merge(right.features);
      left.labels.merge(right.labels);
      Vectors.add(1, right.classWeights, left.classWeights);
      left.blas = Backend.slower(left.blas, right.blas);
      return left;
    }

    @Override
    public long bytes() {
      return 1024 + 32L * (width + labels + classes);
    }
  }
}
