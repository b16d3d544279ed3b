package representer.ml;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import representer.spark.StockSpark;

final class Frames {
  static final Vector POINT = Vectors.dense(0.3, -0.4);

  private Frames() {}

  /** Points in a square, with two smooth labels and three bands as numbers and as text. */
  static Dataset<Row> table() {
    SplittableRandom random = new SplittableRandom(1);
    List<Row> rows =
        IntStream.range(0, 150)
            .mapToObj(
                id -> {
                  double a = random.nextDouble(-1, 1);
                  double b = random.nextDouble(-1, 1);
                  int band = (int) (1.5 * (a + 1));
                  String name = List.of("west", "middle", "east").get(band);
                  return RowFactory.create(
                      id, Vectors.dense(a, b), Math.sin(2 * a) + b * b, a * b, band, name);
                })
            .toList();
    StructType schema =
        new StructType()
            .add("id", IntegerType)
            .add("features", SQLDataTypes.VectorType())
            .add("label", DoubleType)
            .add("product", DoubleType)
            .add("band", IntegerType)
            .add("name", StringType);
    return StockSpark.session().createDataFrame(rows, schema);
  }

  /** Returns an estimator with nothing left to tune. */
  static KernelMachine machine() {
    return new KernelMachine().setKernel("gaussian").setBandwidth(1.5).setRegParam(1e-4);
  }
}
