package representer.cli;

import com.google.gson.JsonObject;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import representer.model.internal.Json;
import representer.options.Option;
import representer.options.Settings;

/** One run of a command: its checked flags, where it prints, and its way to Spark. */
record Call(
    Settings settings,
    Map<String, String> given,
    Cluster cluster,
    PrintWriter out,
    PrintWriter err,
    boolean terminal) {
  static final Option<Boolean> JSON =
      Option.toggle("json", false, "Print the result as one JSON object.");
  static final Option<Boolean> VERBOSE =
      Option.toggle("verbose", false, "Show Spark's own log, and stack traces.");
  static final List<Flag> FLAGS = List.of(Flag.toggle(JSON), Flag.toggle(VERBOSE));

  <T> T get(Option<T> option) {
    return settings.get(option);
  }

  <T> @Nullable T orNull(Option<T> option) {
    return settings.find(option).orElse(null);
  }

  OptionalInt count(Option<Integer> option) {
    return settings.find(option).map(OptionalInt::of).orElse(OptionalInt.empty());
  }

  /** Prints the result in the form that was asked for. */
  void print(JsonObject json, Report report) {
    out.println(get(JSON) ? Json.GSON.toJson(json) : report.toString());
  }

  void warn(String warning) {
    err.println("warning: " + warning);
  }
}
