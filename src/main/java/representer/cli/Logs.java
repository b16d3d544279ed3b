package representer.cli;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.DefaultConfiguration;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.config.builder.impl.BuiltConfiguration;

/** Sets how much Spark logs, whatever log4j settings it was started with. */
final class Logs {
  private Logs() {}

  static void show(boolean verbose) {
    if (!(LogManager.getContext(false) instanceof LoggerContext context)) {
      return;
    }
    if (context.getConfiguration() instanceof DefaultConfiguration) {
      // Finding log4j unconfigured, Spark would put its own levels in place of ours.
      Configurator.reconfigure(toStderr());
    }
    // Spark logs a stack trace at ERROR for each failed task, even for one bad cell.
    Configurator.setAllLevels(LogManager.ROOT_LOGGER_NAME, verbose ? Level.INFO : Level.FATAL);
    if (!verbose) {
      // These say why a job is waiting: no master, no resources, or a lost executor.
      Configurator.setLevel("org.apache.spark.scheduler.TaskSchedulerImpl", Level.WARN);
      Configurator.setLevel(
          "org.apache.spark.scheduler.cluster.StandaloneSchedulerBackend", Level.ERROR);
    }
  }

  private static BuiltConfiguration toStderr() {
    ConfigurationBuilder<BuiltConfiguration> builder =
        ConfigurationBuilderFactory.newConfigurationBuilder();
    builder.add(
        builder
            .newAppender("stderr", "Console")
            .addAttribute("target", "SYSTEM_ERR")
            .add(
                builder
                    .newLayout("PatternLayout")
                    .addAttribute("pattern", "%d{HH:mm:ss} %p %c{1}: %m%n%ex")));
    builder.add(builder.newRootLogger(Level.FATAL).add(builder.newAppenderRef("stderr")));
    return builder.build(false);
  }
}
