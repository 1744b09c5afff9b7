"""/likelihood: maximising the likelihood is minimising the cost."""

import streamlit as st

from mlcore.lab import exports
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.views import likelihood as views
from mlcore.likelihood import Coin
from mlcore.losses import LOSSES, Labels
from mlcore.noise import Noise
from mlcore.plots.pictures.coin import coin_picture
from mlcore.plots.pictures.likelihoods import no_law
from mlcore.ui import controls, player, prose, settings, shell, state, typing_in


def choose(lab: Lab) -> None:
    controls.view_control(lab)
    if lab.view == "coin":
        controls.control(lab, "throws")
        controls.control(lab, "heads", most=lab.experiment.throws)
        return
    controls.data_control(lab)
    controls.control(lab, "loss", label=lab.t("likelihood.noise"), show=lambda name: law(lab, name))
    if noise := LOSSES[lab.experiment.loss].noise:
        choose_model(views.plain_sum(lab), noise)


def law(lab: Lab, name: str) -> str:
    t, noise = lab.t, LOSSES[name].noise
    model = t(f"noise.{noise.name}") if noise else t("likelihood.none")
    return t("likelihood.pairing", noise=model, loss=t(f"loss.{name}.name"))


def choose_model(lab: Lab, noise: Noise) -> None:
    of_the_data = settings.of_the_data(lab)
    if "m" in of_the_data:
        controls.control(lab, "m")
    problem = [item for item in of_the_data if item != "m"]
    if noise.scale_symbol:
        sigma = settings.setting(
            "sigma",
            options=views.scale_choices(lab, noise),
            value=views.scale(lab, noise),
            usual=views.scale(lab.but(sigma=None), noise),
            label=lab.t("setting.sigma", symbol=noise.scale_symbol),
        )
        problem.insert(0, sigma)
    focus = settings.setting("focus", options=lab.experiment.methods, value=lab.experiment.selected)
    settings.panel(
        lab,
        problem=[*problem, typing_in.start_boxes],
        runs=[focus, "steps"] if lab.view == "versus" else [],
        view=["along"] * (lab.view == "data"),
    )


def show(asked: Lab) -> Export | None:
    lab = views.plain_sum(asked)
    t, e, loss = lab.t, lab.experiment, LOSSES[lab.experiment.loss]
    if lab.view == "coin":
        player.play(coin_picture(t, Coin(e.heads, e.throws), e.phi, with_area=not lab.predicting))
        prose.theory(lab, "coin", "likelihood")
        return None
    if not loss.noise:
        if loss.labels is Labels.BINARY:
            player.play(no_law(t, loss))
        else:
            prose.notice(t("likelihood.no_noise", loss=t(f"loss.{loss.name}.name")))
        usual = next(
            name for name, each in LOSSES.items() if each.noise and each.labels is loss.labels
        )
        label = t("cure.loss", loss=t(f"loss.{usual}.name"))
        st.button(label, on_click=state.change, args=({"loss": usual},))
        return None

    picture = views.model_view(lab, loss.noise)
    player.play(picture)
    prose.aside(t("likelihood.plain_sum" if lab is asked else "likelihood.set_aside"))
    derivation = [loss.noise.name] if t.has(f"theory.{loss.noise.name}") else []
    prose.theory(lab, *derivation, "likelihood")
    if lab.view != "versus":
        return None
    return exports.export_of(lab.but(methods=(views.walking_method(lab),)), picture)


shell.page(show, choose)
