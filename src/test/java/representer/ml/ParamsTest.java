package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import representer.BadInputException;
import representer.Message;
import representer.fit.FitOptions;
import representer.method.Methods;
import representer.ml.spec.ParamSpec;
import representer.ml.spec.Stage;
import representer.options.Option;
import representer.options.Settings;

class ParamsTest {
  private static final Map<Class<?>, Class<?>> PARAM_TYPES =
      Map.of(
          Double.class,
          DoubleParam.class,
          Integer.class,
          IntParam.class,
          Long.class,
          LongParam.class,
          Boolean.class,
          BooleanParam.class,
          String.class,
          Param.class);

  static Stream<FunctionEstimator<?, ?>> estimators() {
    return Stage.ALL.stream().map(ParamsTest::estimator);
  }

  private static FunctionEstimator<?, ?> estimator(Stage stage) {
    try {
      return Class.forName("representer.ml." + stage.name())
          .asSubclass(FunctionEstimator.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError(stage.name(), missing);
    }
  }

  static Stream<Arguments> options() {
    return estimators()
        .flatMap(
            estimator ->
                estimator.method().options().stream()
                    .map(
                        option ->
                            Arguments.of(estimator.copy(ParamMap.empty()), option.name(), option)));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("options")
  void eachOptionHasATypedParamWithItsDefaultSetterAndGetter(
      FunctionEstimator<?, ?> estimator, String flag, Option<?> option)
      throws ReflectiveOperationException {
    List<Option<?>> options = estimator.method().options();
    Class<?> type = estimator.getClass();
    String name = OptionParams.name(option);
    Param<?> param = (Param<?>) type.getMethod(name).invoke(estimator);
    assertThat(param).isExactlyInstanceOf(PARAM_TYPES.get(option.type()));
    assertThat(param.name()).isEqualTo(name);
    assertThat(param.doc()).startsWith(option.help());
    Settings defaults = Settings.of(options, OptionParams.values(estimator, options));
    assertThat(defaults.find(option)).isEqualTo(Settings.of(options, Map.of()).find(option));

    Object value = otherThanTheDefault(option);
    String suffix = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    Class<?> primitive = MethodType.methodType(option.type()).unwrap().returnType();
    type.getMethod("set" + suffix, primitive).invoke(estimator, value);
    assertThat(type.getMethod("get" + suffix).invoke(estimator)).isEqualTo(value);
    assertThat(OptionParams.values(estimator, options)).containsEntry(flag, value.toString());
    assertThat(Class.forName(type.getName() + "Model").getMethod("get" + suffix).getReturnType())
        .isEqualTo(primitive);
  }

  /** Tries a few numbers, then the words of the option's own label and help. */
  private static Object otherThanTheDefault(Option<?> option) {
    String words = "2.5 0.25 3 100 1.25 %s %s".formatted(option.label(), option.help());
    return Pattern.compile("[ |,;]+")
        .splitAsStream(words)
        .filter(text -> !text.equals(option.fallback()))
        .flatMap(text -> accepted(option, text))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<?> accepted(Option<?> option, String text) {
    try {
      return option.parse(text).stream();
    } catch (BadInputException refused) {
      return Stream.empty();
    }
  }

  @ParameterizedTest
  @MethodSource("estimators")
  void sparkFindsExactlyTheDeclaredParams(FunctionEstimator<?, ?> estimator) {
    assertThat(estimator.params())
        .extracting(Param::name)
        .containsExactlyInAnyOrderElementsOf(
            estimator.stage().params().stream().map(ParamSpec::name).toList());
    assertThat(estimator.hasParam("checkpoint")).isEqualTo(estimator.method().resumes());
  }

  @Test
  void everyMethodHasAStage() {
    assertThat(Stage.ALL).map(Stage::method).containsExactlyElementsOf(Methods.ALL);
  }

  @Test
  void columnsHaveSparksDefaultsAndMayBeEmpty() {
    Spline spline = new Spline();
    assertThat(spline.getRawPredictionCol()).isEqualTo("rawPrediction");
    assertThat(spline.isDefined(spline.weightCol())).isFalse();
    assertThat(spline.setPredictionCol("").getPredictionCol()).isEmpty();
    assertThat(spline.setLabelCol("auto").getLabelCol()).isEqualTo("auto");
  }

  @Test
  void dashedFlagsBecomeCamelCase() {
    assertThat(Arrays.stream(new KernelMachine().params()).map(Param::name))
        .contains("maxIter", "metricRounds");
    assertThat(new DictionaryLasso().l1Ratio().name()).isEqualTo("l1Ratio");
  }

  @Test
  void valuesOutOfRangeAreRefusedAsTheyAreSet() {
    KernelMachine machine = new KernelMachine();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> machine.setRegParam(-1))
        .withMessageContaining("regParam");
    assertThatIllegalArgumentException().isThrownBy(() -> machine.setBandwidth(Double.NaN));
    assertThatIllegalArgumentException().isThrownBy(() -> machine.setLoss("hinge"));
    assertThatIllegalArgumentException().isThrownBy(() -> machine.setKernel("gausian"));
    assertThat(machine.isDefined(machine.regParam())).isFalse();
  }

  @Test
  void aCopyKeepsItsUidAndChangesAlone() {
    KernelMachine machine = new KernelMachine().setSize(10).setRegParam(1);
    KernelMachine copy = machine.copy(new ParamMap().put(machine.regParam().w(2.0)));
    assertThat(copy.uid()).isEqualTo(machine.uid());
    assertThat(copy.getSize()).isEqualTo(10);
    assertThat(copy.getRegParam()).isEqualTo(2);
    assertThat(machine.getRegParam()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raise --lambda or --max-iter      | raise regParam or maxIter
          give --fold-column or --weight    | give foldCol or weightCol
          raise --driver-memory             | raise --driver-memory
          use fit lasso --dictionary linear | use DictionaryLasso with dictionary linear
          use fit kernel, or fit it alone   | use KernelMachine, or fit it alone
          """)
  void messagesNameParamsAndEstimators(String message, String worded) {
    assertThat(Wording.of(Message.of(message))).isEqualTo(worded);
  }

  @Test
  void aUsersTextIsNotReworded() {
    Message message =
        Message.of("leave '%s' out, or raise %s", "--lambda 100%", FitOptions.LAMBDA.flag());
    assertThat(Wording.of(message)).isEqualTo("leave '--lambda 100%' out, or raise regParam");
  }
}
