"""/likelihood: maximising the likelihood is minimising the cost."""

from typing import Any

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
from mlcore.ui import controls, player, prose, shell, state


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
    settings = controls.data_settings(lab)
    if "m" in settings:
        controls.control(lab, "m")
    extra = {"data": ["along"], "versus": ["focus", "steps"]}.get(lab.view or "", [])
    overrides: dict[str, Any] = {
        "focus": dict(options=lab.experiment.methods, value=lab.experiment.selected)
    }
    if noise.scale_symbol:
        extra.insert(0, "sigma")
        overrides["sigma"] = dict(
            options=views.scale_choices(lab, noise),
            value=views.scale(lab, noise),
            usual=views.scale(lab.but(sigma=None), noise),
            label=lab.t("setting.sigma", symbol=noise.scale_symbol),
        )
    controls.more(lab, *extra, *(name for name in settings if name != "m"), **overrides)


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
