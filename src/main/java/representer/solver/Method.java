package representer.solver;

import java.util.List;
import representer.data.Table;
import representer.model.internal.Fitted;
import representer.options.Option;
import representer.options.Settings;

/** A way to fit, as the command line and Spark ML see it. It keeps no state between fits. */
public interface Method {
  /** Returns the word after {@code fit}. */
  String name();

  /** Returns one sentence for help. */
  String description();

  /** Returns all its options, its own before {@link FitOptions#ALL}. */
  List<Option<?>> options();

  /** Refuses settings that contradict each other, before any data is read. */
  void check(Settings settings);

  /** Says what a fit would do, from a few cheap passes. */
  Plan plan(Table table, Settings settings);

  Fitted fit(Table table, Settings settings, Progress progress);
}
