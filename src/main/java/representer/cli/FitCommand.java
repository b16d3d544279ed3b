package representer.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.linalg.Backend;
import representer.linalg.VectorMath;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.FitOptions;
import representer.solver.Method;
import representer.solver.Plan;
import representer.solver.lasso.LassoOptions;
import representer.spark.Metrics;
import representer.spark.Output;
import representer.spark.SavedModels;
import representer.spark.Selection;
import representer.spark.TableFile;
import representer.spark.TrainingTable;

/** {@code fit METHOD}. */
final class FitCommand {
  static final Option<Boolean> DRY_RUN =
      Option.toggle("dry-run", false, "Print the plan and its memory; fit and save nothing.");

  private static final Option<String> LABEL =
      Flag.text("label", "Y1,Y2", "The column or columns to predict. A libsvm file needs none.");
  private static final Option<String> FEATURES =
      Flag.text("features", "A,B", "The feature columns; by default, all that have no other role.");
  private static final Option<String> DROP =
      Flag.text("drop", "A,B", "Columns that are not features.");
  private static final Option<String> FOLD_COLUMN =
      Flag.text("fold-column", "COLUMN", "Column whose values are the validation folds.");
  private static final Option<String> VALIDATION_COLUMN =
      Flag.text(
          "validation-column",
          "COLUMN",
          "Column that flags the rows to validate on: true/false, T/F, yes/no or 1/0.");
  static final Option<String> TEST =
      Flag.text("test", "PATH", "A table to evaluate on after the fit, read like --data.");

  private FitCommand() {}

  static Command of(Method method) {
    List<Flag> own =
        CommonFlags.withInput(
            Flag.value(LABEL),
            Flag.value(FEATURES),
            Flag.value(DROP),
            Flag.value(CommonFlags.WEIGHT),
            Flag.value(FOLD_COLUMN),
            Flag.value(VALIDATION_COLUMN),
            Flag.value(CommonFlags.PARTITIONS),
            Flag.path(CommonFlags.MODEL),
            Flag.path(TEST),
            Flag.toggle(CommonFlags.OVERWRITE),
            Flag.toggle(DRY_RUN));
    List<Flag> outputs = hasPath(method) ? List.of(Flag.path(PathTable.OUTPUT)) : List.of();
    return new Command(
        "fit " + method.name(),
        method.description(),
        "--data train.csv --label y --model model --test test.csv",
        Stream.of(
                own,
                outputs,
                method.options().stream().map(option -> flag(method, option)).toList())
            .flatMap(List::stream)
            .toList(),
        call -> run(method, call));
  }

  private static Flag flag(Method method, Option<?> option) {
    return method.modelOption().filter(option::equals).map(Flag::path).orElse(Flag.value(option));
  }

  private static boolean hasPath(Method method) {
    return method.options().stream()
        .anyMatch(option -> option.name().equals(LassoOptions.PATH_LENGTH.name()));
  }

  private static void run(Method named, Call call) throws IOException {
    Settings settings = settings(named, call);
    Method method = SavedModels.open(named, settings, call.cluster().hadoop());
    boolean dry = call.get(DRY_RUN);
    if (!dry && call.orNull(CommonFlags.MODEL) == null) {
      throw new BadInputException("fit needs --model, the folder to save the model in");
    }
    Selection selection =
        new Selection(
            call.orNull(FEATURES),
            call.orNull(DROP),
            call.orNull(LABEL),
            call.orNull(CommonFlags.WEIGHT),
            call.orNull(FOLD_COLUMN),
            call.orNull(VALIDATION_COLUMN));
    String path = call.get(CommonFlags.DATA);
    TableFile data = CommonFlags.table(call, path);
    data.check(selection);
    TableFile test = call.orNull(TEST) == null ? null : CommonFlags.table(call, call.get(TEST));
    if (!dry) {
      ModelFolder.checkWritable(CommonFlags.modelFolder(call), call.get(CommonFlags.OVERWRITE));
    }
    Output pathOutput = dry ? null : PathTable.open(call);
    if (pathOutput != null) {
      pathOutput.checkApartFrom(data);
      if (test != null) {
        pathOutput.checkApartFrom(test);
      }
    }

    // These take a second, which can pass while Spark starts.
    ForkJoinPool.commonPool().execute(Backend::name);
    ForkJoinPool.commonPool().execute(VectorMath::warmUp);
    call.err().println("Reading " + path);
    Fitted fitted;
    try (TrainingTable rows =
            data.train(
                call.cluster().spark(),
                selection,
                settings.find(FitOptions.LOSS),
                call.count(CommonFlags.PARTITIONS),
                method.takesSparse(settings));
        ProgressView progress = new ProgressView(call.err(), call.terminal(), System::nanoTime)) {
      if (test != null) {
        test.checkHas(call.cluster().spark(), rows.table().columns());
      }
      if (dry) {
        Plan plan = method.plan(rows.table(), settings);
        call.print(FitReport.json(plan), FitReport.of(plan));
        return;
      }
      fitted = method.fit(rows.table(), settings, progress).withDataPath(path);
    }
    ModelFolder.save(fitted, CommonFlags.modelFolder(call), call.get(CommonFlags.OVERWRITE));
    fitted.summary().warnings().forEach(call::warn);
    if (pathOutput != null && PathTable.write(fitted, pathOutput) == 0) {
      call.warn("this fit followed no path, so --path-output holds only a header");
    }
    report(call, fitted, test);
  }

  private static Settings settings(Method method, Call call) {
    Map<String, String> given = new HashMap<>(call.given());
    given.keySet().retainAll(method.options().stream().map(Option::name).toList());
    Settings settings = Settings.of(method.options(), given);
    if (Stream.of(FitOptions.FOLDS, FOLD_COLUMN, VALIDATION_COLUMN)
            .filter(scheme -> call.orNull(scheme) != null)
            .count()
        > 1) {
      throw new BadInputException(
          "give only one of --folds, --fold-column and --validation-column");
    }
    method.check(settings);
    return settings;
  }

  /** The model is saved by now, and its summary is printed even if the test table is refused. */
  private static void report(Call call, Fitted fitted, @Nullable TableFile test) {
    String model = call.get(CommonFlags.MODEL);
    JsonObject json = fitted.summary().toJsonObject();
    json.addProperty("model", model);
    Report report = FitReport.of(fitted);
    try {
      if (test != null) {
        SparkSession spark = call.cluster().spark();
        String weight = call.orNull(CommonFlags.WEIGHT);
        if (weight != null && !test.hasColumn(spark, weight)) {
          call.warn(
              "the test table has no column '%s', so its rows count equally".formatted(weight));
          weight = null;
        }
        Metrics metrics = test.evaluate(spark, fitted, weight);
        json.add("test", EvaluateCommand.json(metrics));
        EvaluateCommand.describe(metrics, "test ", report.gap());
      }
    } catch (BadInputException refused) {
      throw new BadInputException(
          "the model is saved in %s, but --test failed: %s".formatted(model, refused.getMessage()),
          refused);
    } finally {
      report.gap().add("model", model);
      PathTable.mention(call, json, report);
      call.print(json, report.append(TermTable.leading(fitted)));
    }
  }
}
