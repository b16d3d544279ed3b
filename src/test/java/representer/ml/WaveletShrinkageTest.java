package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.ml.feature.VectorSlicer;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("stock-spark")
class WaveletShrinkageTest {
  private static Dataset<Row> signal() {
    return new VectorSlicer()
        .setInputCol("features")
        .setOutputCol("time")
        .setIndices(new int[] {0})
        .transform(Frames.table());
  }

  @Test
  void denoisesAndSurvivesSaving(@TempDir Path folder) throws IOException {
    WaveletShrinkage shrinkage =
        new WaveletShrinkage()
            .setFeaturesCol("time")
            .setWavelet("db4")
            .setThreshold(1)
            .setCoarseLevel(3)
            .setSmoothness(0.6)
            .setShifts(4);
    String path = folder.resolve("model").toString();
    shrinkage.fit(signal()).save(path);
    WaveletShrinkageModel model = WaveletShrinkageModel.load(path);
    assertThat(model.getWavelet()).isEqualTo("db4");
    assertThat(model.summary().lambda()).isCloseTo(1 / Math.sqrt(150), within(1e-12));
    assertThat(model.predict(Vectors.dense(0.3))).isCloseTo(Math.sin(0.6) + 1 / 3.0, within(0.15));
    for (Row row : model.transform(signal()).select("time", "prediction").collectAsList()) {
      assertThat(row.getDouble(1)).isEqualTo(model.predict(row.getAs(0)));
    }
    assertThatThrownBy(() -> shrinkage.setRegParam(1).fit(signal()))
        .hasMessageContaining("regParam and threshold");
  }
}
