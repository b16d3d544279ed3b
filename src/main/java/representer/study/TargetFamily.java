package representer.study;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import representer.options.Option;
import representer.options.Settings;

/** A target as users name it, with the options that pick one member. */
public record TargetFamily(
    String name, String description, List<Option<?>> options, Function<Settings, Target> member) {

  public static List<TargetFamily> all() {
    return Stream.concat(Stream.of(Friedman1.FAMILY), DonohoJohnstone.families()).toList();
  }
}
