package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import representer.spark.StockSpark;
import scala.jdk.javaapi.CollectionConverters;

@Tag("stock-spark")
class TidinessTest {
  static Stream<FunctionEstimator<?, ?>> estimators() {
    return Stream.of(
        new KernelMachine().setBandwidth(1).setKernel("gaussian").setSize(16).setRegParam(0.1),
        new DictionaryLasso().setRegParam(0.1),
        new Spline().setRegParam(0.1),
        new WaveletShrinkage(),
        new SparseMeasure().setRegParam(0.1).setMaxIter(1),
        new ReluNetwork().setHidden("4").setRegParam(0.1).setEpochs(1).setWorkers(2));
  }

  @ParameterizedTest
  @MethodSource("estimators")
  void aFitLeavesTheSessionAsItWas(FunctionEstimator<?, ?> estimator) {
    SparkSession spark = StockSpark.session();
    // Enough rows to stay on executors.
    Dataset<Row> table =
        spark.range(0, 300_000, 1, 2).selectExpr("id % 512 as x", "sin(id % 512 / 50) as label");
    var settings = spark.conf().getAll();
    var properties = spark.sparkContext().getLocalProperties().clone();
    var cached = spark.sparkContext().getPersistentRDDs().keySet().toList();

    estimator.setInputCols("x").fit(table);

    assertThat(spark.conf().getAll()).isEqualTo(settings);
    assertThat(spark.sparkContext().getLocalProperties()).isEqualTo(properties);
    assertThat(
            CollectionConverters.asJava(spark.sparkContext().getPersistentRDDs().keySet().toList()))
        .isSubsetOf(CollectionConverters.asJava(cached));
    assertThat(SparkSession.active()).isSameAs(spark);
  }

  @Test
  void aFinishedFitRemovesItsCheckpoint(@TempDir Path folder) {
    Frames.machine().setCheckpoint(folder.resolve("kept").toString()).fit(Frames.table());
    assertThat(folder.resolve("kept")).isEmptyDirectory();
  }
}
