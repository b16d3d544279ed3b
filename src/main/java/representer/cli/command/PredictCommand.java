package representer.cli.command;

import java.io.IOException;
import representer.cli.call.Call;
import representer.cli.call.Command;
import representer.cli.call.CommonFlags;
import representer.cli.call.Flag;
import representer.cli.view.MetricsReport;
import representer.cli.view.Report;
import representer.job.TableOptions;
import representer.model.internal.Explainer;
import representer.model.internal.Fitted;
import representer.options.Option;
import representer.score.Predictions;
import representer.score.Scoring;
import representer.spark.source.TableFile;
import representer.table.RowIssues;
import representer.table.output.Output;

/** {@code predict}. */
final class PredictCommand {
  private static final Option<String> OUTPUT =
      Option.text(
          "output",
          "PATH",
          "Where to write: OUT.csv is one file in input order, and OUT.parquet a folder.");
  private static final Option<String> KEEP =
      Option.text("keep", "A,B", "The input columns to copy; by default, all.");

  private PredictCommand() {}

  static Command command() {
    return new Command(
        "predict",
        "Write a table with a model's predictions beside its columns.",
        "--model model --data new.csv --output scored.csv --keep id",
        CommonFlags.withInput(
            Flag.path(CommonFlags.MODEL).needed(),
            Flag.path(OUTPUT).needed(),
            Flag.value(KEEP),
            Flag.value(Scoring.INTERVAL),
            Flag.value(Scoring.THRESHOLD),
            Flag.toggle(Scoring.EXPLAIN),
            Flag.toggle(CommonFlags.OVERWRITE)),
        PredictCommand::run);
  }

  private static void run(Call call) throws IOException {
    Fitted fitted = call.model();
    Scoring scoring =
        new Scoring(
                call.orNull(Scoring.INTERVAL),
                call.orNull(Scoring.THRESHOLD),
                call.get(Scoring.EXPLAIN))
            .checkedFor(fitted);
    TableFile data = call.table(TableOptions.DATA);
    String path = call.get(OUTPUT);
    Output output =
        Output.beside(data.roots(), path, call.overwrites(OUTPUT), call.cluster().hadoop());
    Predictions.Written written =
        data.predict(fitted, new Predictions.Request(call.orNull(KEEP), scoring), output);
    data.notes().forEach(call::note);
    RowIssues issues = written.rowIssues();
    issues.warnings().forEach(call::warn);
    Report report = new Report().both("rows", written.rows());
    MetricsReport.addCounts(issues, report.json());
    MetricsReport.addOutOfRange(issues, "", report);
    report.put("noIntervalRows", issues.noIntervalRows()).put("emptyRows", issues.emptyRows());
    if (issues.noIntervalRows() > 0) {
      report.add("no interval", issues.noIntervalRows());
    }
    if (scoring.explains()) {
      Explainer explainer = new Explainer(fitted);
      report
          .both("contributions", explainer.method())
          .add("they sum to", explainer.sum())
          .put("contributionsSumTo", explainer.sum());
    }
    call.print(report.both("output", path));
  }
}
