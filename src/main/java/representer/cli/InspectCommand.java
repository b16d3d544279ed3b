package representer.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import representer.BadInputException;
import representer.model.internal.Fitted;
import representer.model.internal.Json;
import representer.model.internal.ModelFolder;
import representer.model.internal.Term;
import representer.options.Option;
import representer.spark.Output;

/** {@code inspect}, which does not start Spark. */
final class InspectCommand {
  private static final int TERMS_FOR_PEOPLE = 50;
  private static final Option<Integer> TOP =
      Option.integer(
          "top",
          0,
          1_000_000_000,
          Option.AUTO,
          "List only this many leading terms; auto is %s, or all with --json."
              .formatted(TERMS_FOR_PEOPLE));

  private InspectCommand() {}

  static Command command() {
    return new Command(
        "inspect",
        "Show what a model learned: its summary, and its terms in your columns and units.",
        "--model model --top 10",
        List.of(
            Flag.path(CommonFlags.MODEL).needed(),
            Flag.value(TOP),
            Flag.path(PathTable.OUTPUT),
            Flag.toggle(CommonFlags.OVERWRITE)),
        InspectCommand::run);
  }

  private static void run(Call call) throws IOException {
    Fitted fitted = ModelFolder.load(CommonFlags.modelFolder(call));
    Output pathOutput = PathTable.open(call);
    if (pathOutput != null) {
      if (PathTable.steps(fitted).isEmpty()) {
        throw new BadInputException(
            "the model in %s holds no path of lambdas: leave out --path-output"
                .formatted(call.get(CommonFlags.MODEL)));
      }
      PathTable.write(fitted, pathOutput);
    }
    List<Term> all = fitted.function().terms(fitted.units());
    int top = call.count(TOP).orElse(call.get(Call.JSON) ? all.size() : TERMS_FOR_PEOPLE);
    List<Term> terms = all.stream().limit(top).toList();

    JsonObject json = fitted.summary().toJsonObject();
    json.add("outputs", Json.GSON.toJsonTree(fitted.outputNames()));
    json.add("terms", Json.GSON.toJsonTree(terms.stream().map(Term::toDetail).toList()));
    json.addProperty("model", call.get(CommonFlags.MODEL));
    Report report = FitReport.of(fitted);
    PathTable.mention(call, json, report);
    String rest =
        terms.size() == all.size()
            ? ""
            : "and %s more; raise --top to list them"
                .formatted(Report.text(all.size() - terms.size()));
    fitted.summary().warnings().forEach(call::warn);
    call.print(json, report.append(TermTable.lines(fitted, terms, rest)));
  }
}
