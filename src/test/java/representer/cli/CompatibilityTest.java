package representer.cli;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.junit.jupiter.api.Test;
import representer.cli.call.Command;
import representer.cli.call.Flag;
import representer.cli.command.Commands;
import representer.cli.command.JobFile;
import representer.compare.Contender;
import representer.compare.Lineup;
import representer.job.study.StudyKeys;
import representer.ml.DictionaryLasso;
import representer.ml.KernelMachine;
import representer.ml.KernelMachineModel;
import representer.ml.ReluNetwork;
import representer.ml.SparseMeasure;
import representer.ml.Spline;
import representer.ml.WaveletShrinkage;
import representer.model.FitSummary;
import representer.model.Model;
import representer.model.Prediction;
import representer.options.Option;
import representer.space.KernelSpec;
import representer.space.dictionary.Dictionaries;
import representer.spark.TestSpark;
import representer.spark.boosting.Boosting;
import representer.study.cell.Measure;

/** Holds what users type and call to {@link Promises}. */
class CompatibilityTest {
  private static final String ONE_OF = "one of ";

  private final Promises promises;

  CompatibilityTest() throws IOException {
    promises = new Promises();
  }

  @Test
  void theJavaApiStays() throws IOException {
    for (Class<?> type :
        List.of(
            Model.class,
            Prediction.class,
            FitSummary.class,
            Main.class,
            KernelMachine.class,
            KernelMachineModel.class)) {
      for (Method method : type.getMethods()) {
        String name = method.getName();
        boolean ours = method.getDeclaringClass().getName().startsWith("representer.");
        boolean param = Param.class.isAssignableFrom(method.getReturnType());
        promises.add(
            type.getName(),
            Stream.of(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(",", name + "(", ")")),
            ours && !param && !method.isSynthetic() && promises.shows(name));
      }
    }
    promises.check("java.txt");
  }

  /** docs/cli.md lists every flag, with its choices. */
  @Test
  void commandsFlagsAndChoicesStay() throws IOException {
    for (Command command : Commands.all()) {
      for (Flag flag : command.flags()) {
        promises.add(command.words(), flag.typed());
        if (flag.option().range().startsWith(ONE_OF)) {
          add(
              flag.typed(),
              Stream.of(flag.option().range().substring(ONE_OF.length()).split(", ", -1)));
        }
      }
    }
    add("--kernel", KernelSpec.names().stream());
    add("--dictionary", Dictionaries.names().stream());
    add("--methods", Lineup.of(Boosting.of(TestSpark::session)).stream().map(Contender::name));
    promises.check("flags.txt");
  }

  /** A job's other keys, and those of a study's targets and estimators, are flags. */
  @Test
  void theKeysOfJobsAndStudiesStay() throws IOException {
    promises.add("job", JobFile.COMMAND);
    add("job", Commands.GROUPS.stream().map(Commands.Group::key));
    add("study", StudyKeys.TOP.stream());
    add("study target", StudyKeys.OF_TARGET.stream());
    add("study table", StudyKeys.ofTable().stream().map(Option::name));
    add("study estimator", StudyKeys.OF_ESTIMATOR.stream());
    add("study measures", Stream.of(Measure.values()).map(Measure::word));
    promises.check("keys.txt");
  }

  /** The manual promises a Param for each option. Python's keywords and saved stages share them. */
  @Test
  void paramsStay() throws IOException {
    for (Params stage :
        List.<Params>of(
            new KernelMachine(),
            new DictionaryLasso(),
            new Spline(),
            new WaveletShrinkage(),
            new SparseMeasure(),
            new ReluNetwork())) {
      for (Param<?> param : stage.params()) {
        promises.add(stage.getClass().getName(), param.name(), /* inManual= */ true);
      }
    }
    promises.check("params.txt");
  }

  private void add(String owner, Stream<String> names) {
    names.forEach(name -> promises.add(owner, name));
  }
}
