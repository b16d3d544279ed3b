package representer.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import representer.options.Settings;
import representer.space.dictionary.Dictionaries;
import representer.space.dictionary.Dictionary;
import representer.space.dictionary.Domain;

/** Usage: WIDTH SIZE. Prints the ReLU atoms (w, b) of standardised features at seed 0, as CSV. */
public final class Atoms {
  private Atoms() {}

  public static void main(String[] arguments) {
    double[] zeros = new double[Integer.parseInt(arguments[0])];
    double[] ones = Arrays.stream(zeros).map(zero -> 1).toArray();
    Settings none = Settings.of(List.of(), Map.of());
    Domain domain =
        new Domain(zeros, ones, zeros, ones, zeros, false, Integer.parseInt(arguments[1]), 0, none);
    Dictionary dictionary = Dictionaries.join(List.of("relu"), domain);
    for (long j = 0; j < dictionary.size(); j++) {
      System.out.println(
          Arrays.stream(dictionary.atom(j).parameters())
              .mapToObj(String::valueOf)
              .collect(Collectors.joining(",")));
    }
  }
}
