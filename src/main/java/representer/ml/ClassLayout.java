package representer.ml;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import representer.loss.Softmax;
import representer.options.Limits;
import representer.table.Columns;

/**
 * Where each class stands in the vectors of scores and probabilities. Spark's evaluators index them
 * by the label, so small whole numbers stand at their values; other classes stand in order.
 */
record ClassLayout(
    Columns columns, int[] places, int size, boolean indices, @Nullable Double threshold)
    implements Serializable {

  static ClassLayout of(Columns columns, int leastSize, @Nullable Double threshold) {
    int count = columns.classes().size();
    if (columns.numericClasses()) {
      double[] values = columns.classes().stream().mapToDouble(Double::parseDouble).toArray();
      if (Arrays.stream(values).allMatch(v -> v >= 0 && v < Limits.CLASSES && v == Math.rint(v))) {
        int[] places = Arrays.stream(values).mapToInt(v -> (int) v).toArray();
        int size = Math.max(Math.max(2, leastSize), places[count - 1] + 1);
        return new ClassLayout(columns, places, size, true, threshold);
      }
    }
    return new ClassLayout(columns, IntStream.range(0, count).toArray(), count, false, threshold);
  }

  /** Marks predicted indices as Spark's classifiers do, so that later stages see classes. */
  Metadata mark() {
    return indices
        ? NominalAttribute.defaultAttr().withNumValues(size).toMetadata()
        : Metadata.empty();
  }

  String predicted(double[] outputs) {
    return columns.classes().get(Softmax.predictedClass(outputs, threshold));
  }

  Vector scores(double[] outputs) {
    return spread(Softmax.scores(outputs, places.length), Double.NEGATIVE_INFINITY);
  }

  Vector probabilities(double[] outputs) {
    double[] probabilities = new double[places.length];
    Softmax.softmax(Softmax.scores(outputs, places.length), probabilities);
    return spread(probabilities, 0);
  }

  private Vector spread(double[] values, double absent) {
    double[] placed = new double[size];
    Arrays.fill(placed, absent);
    for (int c = 0; c < places.length; c++) {
      placed[places[c]] = values[c];
    }
    return new DenseVector(placed);
  }
}
