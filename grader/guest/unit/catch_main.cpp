// Runs the cases of one Catch2 file, in version 2 or 3. The linker makes __wrap_main the
// start, so a program may keep its own main. unit_session.go describes the protocol.
#ifdef SPARKLER_CATCH3
#include <catch2/catch_config.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/internal/catch_context.hpp>
#include <catch2/internal/catch_run_context.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#else
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include <catch2/catch.hpp>
#endif

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <set>
#include <sstream>

namespace {

const std::size_t longest_text = 8000;
std::string token;
// What first went wrong in the case that is running.
std::string fault, message, details;

void say(const std::string& event, std::initializer_list<std::string> texts = {}) {
    std::string line = token + " " + event;
    for (const std::string& text : texts) {
        line += ' ';
        for (unsigned char c : text.substr(0, longest_text)) {
            line += {"0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
        }
    }
    std::cout.flush();
    std::fputs((line + "\n").c_str(), stdout);
    std::fflush(stdout);
}

std::string one_line(const std::string& text) {
    std::istringstream words(text);
    std::string line;
    for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
    return line;
}

void note(const Catch::AssertionStats& stats) {
    const Catch::AssertionResult& result = stats.assertionResult;
    if (result.isOk() || !fault.empty()) return;
    std::ostringstream text;
    text << result.getSourceInfo() << ": failed\n";
    if (result.hasExpression()) text << "  " << result.getExpressionInMacro() << "\n";
    if (result.hasExpandedExpression()) text << "with the values\n  " << result.getExpandedExpression() << "\n";
    for (const auto& info : stats.infoMessages) text << info.message << "\n";
    details = text.str();
    fault = "failed";
    if (result.getResultType() == Catch::ResultWas::ThrewException) {
        fault = "error";
        message = "An exception was thrown: " + std::string(result.getMessage());
    } else if (result.getResultType() == Catch::ResultWas::FatalErrorCondition) {
        fault = "error";
    } else if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
        message = result.getExpression() + " threw no exception.";
    } else if (result.hasExpandedExpression()) {
        message = result.getExpression() + " is false: " + result.getExpandedExpression();
    } else {
        message = result.hasExpression() ? result.getExpressionInMacro() + " failed." : std::string(result.getMessage());
    }
}

#ifdef SPARKLER_CATCH3
struct Listener : Catch::EventListenerBase {
    using EventListenerBase::EventListenerBase;
    void assertionEnded(const Catch::AssertionStats& stats) override { note(stats); }
};
#else
struct Listener : Catch::TestEventListenerBase {
    using TestEventListenerBase::TestEventListenerBase;
    bool assertionEnded(const Catch::AssertionStats& stats) override { return note(stats), true; }
};
#endif

}  // namespace

void sparkler_equals_anything() {
    if (!fault.empty()) return;
    fault = "failed";
    message = "The program gave an object that claims to equal anything.";
}

extern "C" int __wrap_main() {
    std::string file;
    std::getline(std::cin, token);
    std::getline(std::cin, file);
    std::set<std::string> wanted;
    for (std::string name; std::getline(std::cin, name);) wanted.insert(name);
    std::cin.clear();

    auto config = std::make_shared<Catch::Config>(Catch::ConfigData());
#ifdef SPARKLER_CATCH3
    Catch::getCurrentMutableContext().setConfig(config.get());
    Catch::RunContext context(config.get(), Catch::Detail::make_unique<Listener>(config.get()));
#else
    Catch::RunContext context(config, std::make_unique<Listener>(Catch::ReporterConfig(config)));
#endif
    say("ready");
    for (const auto& test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const auto& info = test.getTestCaseInfo();
        const std::string name = one_line(info.name);
        if (info.isHidden() || info.lineInfo.file != file || !(wanted.empty() || wanted.count(name))) continue;
        fault = message = details = "";
        say("start", {name, name});
        const bool passed = context.runTest(test).testCases.passed == 1;
        say(!fault.empty() ? fault : passed ? "passed" : "skipped", {name, message, details});
    }
    say("done");
    _exit(0);
}
