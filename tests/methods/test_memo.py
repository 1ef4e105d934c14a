from debench.methods import memo


def test_each_pipeline_is_charged_once_for_the_shared_steps_that_it_uses(monkeypatch):
    spent, steps = [], memo.Memo()
    monkeypatch.setattr(memo, "thread_time", lambda: sum(spent))

    def normalize():
        steps.once("normalize", lambda: spent.append(1))

    def trend():
        steps.once("trend", lambda: (normalize(), spent.append(10)))

    pipelines = [lambda: (trend(), normalize(), spent.append(100)), lambda: (trend(), spent.append(200)), normalize]
    assert [steps.timed(pipeline)[1] for pipeline in pipelines] == [111, 211, 1]
    assert sum(spent) == 311
