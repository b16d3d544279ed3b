package example;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import representer.model.Model;
import representer.model.Prediction;

/** Scores raw rows with any saved model: {@code Serve MODEL 'age=28;cement=540' ...}. */
public final class Serve {
  private Serve() {}

  public static void main(String[] arguments) throws IOException {
    // Load once. Any number of threads may then share the model.
    Model model = Model.load(Path.of(arguments[0]));
    Arrays.stream(arguments)
        .skip(1)
        .parallel()
        .map(request -> answer(model, row(request)))
        .forEachOrdered(System.out::println);
  }

  private static String answer(Model model, Map<String, String> row) {
    Prediction prediction = model.predict(row);
    String answer =
        model.classes().isEmpty()
            ? Arrays.toString(prediction.values())
            : prediction.predictedClass() + " " + Arrays.toString(prediction.probabilities());
    return prediction.unfamiliarColumns().isEmpty()
        ? answer
        : answer + ", unsure of " + prediction.unfamiliarColumns();
  }

  private static Map<String, String> row(String request) {
    Map<String, String> row = new HashMap<>();
    for (String cell : request.split(";", -1)) {
      int at = cell.indexOf('=');
      row.put(cell.substring(0, at), cell.substring(at + 1));
    }
    return row;
  }
}
