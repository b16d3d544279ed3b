package representer.cli;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import representer.solver.Methods;

/** Every command apart from {@code run}, which calls one of these. */
final class Commands {

  /**
   * A command whose second word picks one of several.
   *
   * @param key the job-file key for that word
   */
  record Group(String name, String key, String description) {}

  static final List<Group> GROUPS =
      List.of(
          new Group("fit", "method", "Fit a model to a table and save it."),
          new Group("generate", "target", "Write a synthetic table of known truth."));

  private Commands() {}

  static List<Command> all() {
    return Stream.of(
            Methods.ALL.stream().map(FitCommand::of),
            Stream.of(
                PredictCommand.command(),
                EvaluateCommand.command(),
                InspectCommand.command(),
                CompareCommand.command(),
                CompressCommand.command(),
                StudyCommand.command()),
            GenerateCommand.all(),
            Stream.of(DoctorCommand.command()))
        .flatMap(commands -> commands)
        .toList();
  }

  static Optional<Group> group(String name) {
    return GROUPS.stream().filter(group -> group.name().equals(name)).findFirst();
  }
}
