package representer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import representer.options.Option;
import representer.options.Settings;
import representer.solver.kernel.KernelOptions;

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

  static List<Option<?>> options() {
    return KernelOptions.ALL;
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("options")
  void eachOptionHasATypedParamWithItsDefaultSetterAndGetter(Option<?> option)
      throws ReflectiveOperationException {
    KernelMachine machine = new KernelMachine();
    String name = OptionParams.name(option);
    Param<?> param = (Param<?>) KernelMachine.class.getMethod(name).invoke(machine);
    assertThat(param).isExactlyInstanceOf(PARAM_TYPES.get(option.type()));
    assertThat(param.name()).isEqualTo(name);
    assertThat(param.doc()).startsWith(option.help());
    Settings defaults = Settings.of(options(), OptionParams.values(machine, options()));
    assertThat(defaults.find(option)).isEqualTo(Settings.of(options(), Map.of()).find(option));

    Object value =
        Stream.of("2.5", "0.25", "3", "false", "huber", "double", "nystrom")
            .map(text -> option.equals(KernelOptions.KERNEL) ? "laplace" : text)
            .flatMap(text -> option.parser().apply(text).stream())
            .findFirst()
            .orElseThrow();
    String suffix = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    Class<?> primitive = MethodType.methodType(option.type()).unwrap().returnType();
    KernelMachine.class.getMethod("set" + suffix, primitive).invoke(machine, value);
    assertThat(KernelMachine.class.getMethod("get" + suffix).invoke(machine)).isEqualTo(value);
    assertThat(OptionParams.values(machine, options()))
        .containsEntry(option.name(), value.toString());
  }

  @Test
  void everyOtherParamConcernsColumns() {
    assertThat(Arrays.stream(new KernelMachine().params()).map(Param::name))
        .filteredOn(name -> !name.matches(".*Cols?|numClasses"))
        .containsExactlyInAnyOrderElementsOf(options().stream().map(OptionParams::name).toList())
        .contains("regParam", "maxIter", "metricRounds");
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

  @Test
  void messagesNameParamsInPlaceOfFlags() {
    assertThat(OptionParams.reword("raise --lambda or --max-iter, or --driver-memory", options()))
        .isEqualTo("raise regParam or maxIter, or --driver-memory");
  }
}
