import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Run from its source, it loads the classes that compiling and running tests usually need. */
public class Rehearsal {
    public static void main(String[] args) {
        LauncherFactory.create(LauncherConfig.builder()
                        .enableTestEngineAutoRegistration(false)
                        .enableTestExecutionListenerAutoRegistration(false)
                        .addTestEngines(new JupiterTestEngine())
                        .build())
                .execute(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClass(Rehearsal.class))
                        .build());
    }

    @BeforeEach
    void prepare() {}

    @Test
    @DisplayName("passes")
    void passes() {
        Assertions.assertEquals(1, 1);
        assertThat(true).isTrue();
        assertThat(1.0).isEqualTo(1.0);
        assertThat("a" + hashCode()).isNotEmpty();
        assertThat(List.of(1)).containsExactly(1);
        assertThat(Map.of(1, 2)).hasSize(1);
        assertThatExceptionOfType(RuntimeException.class).isThrownBy(() -> List.of().get(0));
    }

    @Test
    void fails() {
        assertThat(1).isEqualTo(2);
    }
}
