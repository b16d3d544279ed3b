package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static representer.ml.Frames.POINT;
import static representer.ml.Frames.machine;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import representer.model.Model;

@Tag("stock-spark")
class PipelineTest {
  private final Dataset<Row> table = Frames.table();

  @TempDir private Path folder;

  @Test
  void aSavedModelWrapsAModelFolder() throws IOException {
    KernelMachineModel model = machine().setLabelCols("label").setSeed(Long.MAX_VALUE).fit(table);
    String path = folder.resolve("a model").toString();
    model.save(path);
    assertThatIOException().isThrownBy(() -> model.save(path));
    model.write().overwrite().save(path);

    KernelMachineModel loaded = KernelMachineModel.load(path);
    assertThat(loaded.uid()).isEqualTo(model.uid());
    assertThat(loaded.getSeed()).isEqualTo(Long.MAX_VALUE);
    assertThat(loaded.getLabelCols()).containsExactly("label");
    assertThat(loaded.summary().toJson()).isEqualTo(model.summary().toJson());
    assertThat(loaded.predict(POINT)).isEqualTo(model.predict(POINT));
    assertThat(Model.load(Path.of(path)).predict(POINT.toArray()).value())
        .isEqualTo(model.predict(POINT));
  }

  /** A classifier of 0 against 2, saved in format version 1. Never regenerate it. */
  @Test
  void aStageOfFormatOneScoresAsItDid() {
    KernelMachineModel model = KernelMachineModel.load("src/test/resources/models/v1/stage");

    assertThat(model.getRegParam()).isEqualTo(0.01);
    assertThat(model.predictProbability(Vectors.dense(0.5, -1)).toArray())
        .containsExactly(
            new double[] {0.18829608622856853, 0, 0.8117039137714315, 0}, within(1e-9));
    assertThat(model.transform(table).select("guess").distinct().collectAsList())
        .map(row -> row.getDouble(0))
        .containsExactlyInAnyOrder(0.0, 2.0);
  }

  @Test
  void aSavedEstimatorKeepsWhatIsSetAndWhatIsNot() throws IOException {
    KernelMachine machine = new KernelMachine().setSize(12).setStandardize(false);
    String path = folder.resolve("estimator").toString();
    machine.save(path);
    assertThat(KernelMachine.load(path).explainParams()).isEqualTo(machine.explainParams());
    assertThatIllegalArgumentException().isThrownBy(() -> KernelMachineModel.load(path));
  }

  @Test
  void pipelinesSaveAndLoadBeforeAndAfterTheFit() throws IOException {
    PipelineStage[] stages = {
      new StringIndexer().setInputCol("name").setOutputCol("index"), machine().setLabelCol("index")
    };
    new Pipeline().setStages(stages).save(folder + "/pipeline");
    PipelineModel model = Pipeline.load(folder + "/pipeline").fit(table);
    model.save(folder + "/model");
    Dataset<Row> scored = PipelineModel.load(folder + "/model").transform(table);
    assertThat(scored.columns()).endsWith("rawPrediction", "probability", "prediction");
    assertThat(scored.collectAsList()).isEqualTo(model.transform(table).collectAsList());
  }

  @Test
  void parallelCrossValidationGivesTheSerialResult() throws IOException {
    KernelMachine machine = machine();
    CrossValidator validator =
        new CrossValidator()
            .setEstimator(machine)
            .setEvaluator(new RegressionEvaluator())
            .setEstimatorParamMaps(
                new ParamGridBuilder().addGrid(machine.regParam(), new double[] {1, 1e-5}).build())
            .setNumFolds(2);
    CrossValidatorModel serial = validator.fit(table);
    CrossValidatorModel parallel = validator.setParallelism(2).fit(table);
    assertThat(parallel.avgMetrics()).isEqualTo(serial.avgMetrics());

    parallel.save(folder + "/tuned");
    KernelMachineModel best =
        (KernelMachineModel) CrossValidatorModel.load(folder + "/tuned").bestModel();
    assertThat(best.getRegParam()).isEqualTo(1e-5);
    assertThat(best.predict(POINT))
        .isEqualTo(((KernelMachineModel) serial.bestModel()).predict(POINT));
  }
}
