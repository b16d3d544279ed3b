package representer.space.continuum;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import representer.options.Option;
import representer.space.dictionary.AtomFamily;

/**
 * One choice of {@code --atoms}.
 *
 * @param description a few words for help
 * @param options those that it reads
 * @param saved by name, the kinds of atoms that it saves and no dictionary has; each is made from
 *     what follows the colon in a saved name, if anything
 */
public record Family(
    String name,
    String description,
    List<Option<?>> options,
    Function<Extent, Continuum> continuum,
    Map<String, Function<String, AtomFamily>> saved) {}
