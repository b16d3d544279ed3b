package representer.space.dictionary;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import representer.BadInputException;
import representer.options.Option;
import representer.space.Wavelet;

/** Every kind of dictionary, by name. */
public final class Dictionaries {
  /**
   * @param family gives a saved atom's family from what follows the colon in its name, if anything
   * @param options those that only this kind reads
   */
  private record Kind(
      String name,
      Function<Domain, Dictionary> dictionary,
      Function<String, AtomFamily> family,
      List<Option<?>> options) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              LinearAtoms.NAME, LinearAtoms::dictionary, unused -> new LinearAtoms(), List.of()),
          new Kind(ReluAtoms.NAME, ReluAtoms::dictionary, unused -> new ReluAtoms(), List.of()),
          new Kind(
              HingeAtoms.NAME,
              HingeAtoms::dictionary,
              unused -> new HingeAtoms(),
              List.of(HingeAtoms.INTERACTIONS)),
          new Kind(
              FourierAtoms.NAME, FourierAtoms::dictionary, unused -> new FourierAtoms(), List.of()),
          new Kind(
              GaussianAtoms.NAME,
              GaussianAtoms::dictionary,
              unused -> new GaussianAtoms(),
              List.of()),
          new Kind(
              WaveletAtoms.NAME,
              WaveletAtoms::dictionary,
              WaveletAtoms::new,
              List.of(Wavelet.OPTION)));

  private Dictionaries() {}

  public static List<String> names() {
    return KINDS.stream().map(Kind::name).toList();
  }

  /** Returns the options that only the named kind reads. */
  public static List<Option<?>> options(String name) {
    return kind(name).options();
  }

  /** Returns the kinds that a list with commas names, each once and in a fixed order. */
  public static List<String> parse(String text) {
    List<String> given =
        Arrays.stream(text.split(",", -1))
            .map(word -> word.strip().toLowerCase(Locale.ROOT))
            .toList();
    if (!names().containsAll(given)) {
      throw BadInputException.of(
          "--dictionary must be one of %s, or several joined by commas, not '%s'",
          String.join(", ", names()), text);
    }
    return names().stream().filter(given::contains).toList();
  }

  public static Union join(List<String> names, Domain domain) {
    return new Union(
        names.stream()
            .map(name -> kind(name).dictionary().apply(domain))
            .filter(part -> part.size() > 0)
            .toList());
  }

  /** Returns a kind's atoms, such as those of {@code wavelet} with the detail {@code db4}. */
  public static AtomFamily family(String name, String detail) {
    return kind(name).family().apply(detail);
  }

  private static Kind kind(String name) {
    return KINDS.stream()
        .filter(kind -> kind.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("this release has no atoms of kind " + name));
  }
}
