package representer.ml;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static representer.ml.Frames.POINT;
import static representer.ml.Frames.machine;

import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stock-spark")
class ClassificationTest {
  private final Dataset<Row> table = Frames.table();

  @Test
  void twoClassesSuitTheBinaryEvaluator() {
    Dataset<Row> signs = table.withColumn("label", expr("if(band = 1, 1, 0)"));
    Dataset<Row> scored = machine().fit(signs).transform(signs);
    assertThat(new BinaryClassificationEvaluator().evaluate(scored)).isGreaterThan(0.99);
    assertThat(new MulticlassClassificationEvaluator().evaluate(scored)).isGreaterThan(0.9);
  }

  @Test
  void sparksLogLossIsTheLossThatWasMinimisedThoughAClassIsAbsent() {
    Dataset<Row> gapped = table.withColumn("label", expr("if(band = 0, 0, band + 1)"));
    KernelMachineModel model = machine().setLoss("logistic").fit(gapped);
    double logLoss =
        new MulticlassClassificationEvaluator()
            .setMetricName("logLoss")
            .evaluate(model.transform(gapped));
    assertThat(logLoss)
        .isCloseTo(model.summary().objective() - 1e-4 * model.summary().norm(), within(1e-5));
    assertThat(model.predictProbability(POINT).apply(1)).isZero();
    assertThat(model.predictRaw(POINT).argmax()).isEqualTo(2);
    assertThat(model.predict(POINT)).isEqualTo(2);
  }

  @Test
  void anIndexedLabelMeansClassesAndKeepsAPlaceForEach() {
    Dataset<Row> indexed =
        new StringIndexer().setInputCol("name").setOutputCol("index").fit(table).transform(table);
    KernelMachine machine = machine().setLabelCol("index");
    assertThat(machine.fit(indexed).classes()).hasSize(3);
    KernelMachineModel lacking = machine.fit(indexed.where("index < 2"));
    assertThat(lacking.predictProbability(POINT).toArray()).hasSize(3).endsWith(0.0);
    assertThat(machine.setNumClasses(5).fit(indexed).predictRaw(POINT).size()).isEqualTo(5);
  }

  @Test
  void textClassesArePredictedAsText() {
    KernelMachine machine = machine().setLabelCol("name").setRawPredictionCol("");
    KernelMachineModel model = machine.fit(table);
    Dataset<Row> scored = model.transform(table);
    assertThat(scored.schema().simpleString())
        .isEqualTo(machine.transformSchema(table.schema()).simpleString())
        .endsWith("name:string,probability:vector,prediction:string>");
    assertThat(scored.where("prediction = name").count()).isGreaterThan(140);
    Row row = scored.select("probability", "prediction").first();
    assertThat(model.classes().get(row.<Vector>getAs(0).argmax())).isEqualTo(row.getString(1));
  }

  @Test
  void otherNumbersStandInOrderAndArePredictedAsThemselves() {
    KernelMachineModel model =
        machine().fit(table.withColumn("label", expr("if(band = 0, -1, 7)")));
    assertThat(model.predictProbability(POINT).size()).isEqualTo(2);
    assertThat(model.predictProbability(POINT).argmax()).isEqualTo(1);
    assertThat(model.predict(POINT)).isEqualTo(7);
  }
}
