package representer.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.options.Option;
import representer.spark.Output;
import representer.spark.TableFile;

/** {@code predict}. */
final class PredictCommand {
  private static final Option<String> OUTPUT =
      Flag.text(
          "output",
          "PATH",
          "Where to write: OUT.csv is one file in input order, and OUT.parquet a folder.");
  private static final Option<String> KEEP =
      Flag.text("keep", "A,B", "The input columns to copy; by default, all.");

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
            Flag.toggle(CommonFlags.OVERWRITE)),
        PredictCommand::run);
  }

  private static void run(Call call) throws IOException {
    Fitted fitted = ModelFolder.load(CommonFlags.modelFolder(call));
    TableFile data = CommonFlags.table(call, call.get(CommonFlags.DATA));
    String path = call.get(OUTPUT);
    Output output =
        Output.beside(data, path, call.get(CommonFlags.OVERWRITE), call.cluster().hadoop());
    long rows = data.predict(call.cluster().spark(), fitted, call.orNull(KEEP), output);
    JsonObject json = new JsonObject();
    json.addProperty("rows", rows);
    json.addProperty("output", path);
    call.print(json, new Report().add("rows", rows).add("output", path));
  }
}
