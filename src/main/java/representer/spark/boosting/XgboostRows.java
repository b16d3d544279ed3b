package representer.spark.boosting;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoostError;
import representer.fit.Problem;
import representer.linalg.Vectors;
import representer.rows.Block;

/**
 * Rows whose features XGBoost holds. Their labels stay here, where the loss is evaluated.
 *
 * @param labels of each row
 * @param weights with a mean of 1 over the table, which XGBoost's penalties assume
 */
record XgboostRows(Problem problem, DMatrix features, double[][] labels, double[] weights)
    implements AutoCloseable {

  static XgboostRows of(Problem problem, List<Block> blocks, IntPredicate takesFold)
      throws XGBoostError {
    int count =
        (int)
            blocks.stream()
                .flatMapToInt(block -> IntStream.of(block.folds()))
                .filter(takesFold)
                .count();
    int width = problem.width();
    float[] x = new float[Math.multiplyExact(count, width)];
    double[][] labels = new double[count][];
    double[] weights = new double[count];
    double mean = problem.statistics().weight() / problem.statistics().rows();
    int row = 0;
    for (Block block : blocks) {
      for (int i = 0; i < block.rows(); i++) {
        if (takesFold.test(block.folds()[i])) {
          for (int j = 0; j < width; j++) {
            x[row * width + j] = (float) block.x()[i * width + j];
          }
          labels[row] = Vectors.row(block.y(), i, block.labels());
          weights[row++] = block.weights()[i] / mean;
        }
      }
    }
    return new XgboostRows(problem, new DMatrix(x, count, width, Float.NaN), labels, weights);
  }

  int size() {
    return weights.length;
  }

  @Override
  public void close() {
    features.dispose();
  }
}
