package representer.space.continuum;

import java.util.List;
import java.util.function.Function;
import representer.options.Option;
import representer.space.dictionary.AtomFamily;
import representer.space.dictionary.Dictionaries;

/** Every continuous family, by name. */
public final class Families {
  private static final List<Family> ALL =
      List.of(Ridges.FAMILY, Sigmoids.FAMILY, Bumps.FAMILY, Waves.FAMILY);

  private Families() {}

  public static List<String> names() {
    return ALL.stream().map(Family::name).toList();
  }

  public static Family named(String name) {
    return ALL.get(names().indexOf(name));
  }

  /** Returns their descriptions, as "a, b or c". */
  public static String descriptions() {
    List<String> each = ALL.stream().map(Family::description).toList();
    return String.join(", ", each.subList(0, each.size() - 1)) + " or " + each.get(each.size() - 1);
  }

  /** Returns the options that any of them reads. */
  public static List<Option<?>> options() {
    return ALL.stream().flatMap(family -> family.options().stream()).distinct().toList();
  }

  /** Returns the atoms, of a family or a dictionary, saved under a name such as {@code power:2}. */
  public static AtomFamily saved(String name) {
    String[] words = name.split(":", 2);
    String detail = words.length > 1 ? words[1] : "";
    for (Family family : ALL) {
      Function<String, AtomFamily> own = family.saved().get(words[0]);
      if (own != null) {
        return own.apply(detail);
      }
    }
    return Dictionaries.family(words[0], detail);
  }
}
