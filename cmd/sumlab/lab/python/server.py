"""Usage: server.py FOLDER OPTION...

Runs JupyterLab in a folder, with those options and with none of this machine's Jupyter settings.
"""

import os
import site
import sys

from jupyter_core import paths

# Settings for the whole system or the whole Python environment could turn the token off, or move the server's
# address. Jupyter has no option to ignore them, so it is sent to look for them in a folder of ours.
paths.SYSTEM_CONFIG_PATH[:] = paths.ENV_CONFIG_PATH[:] = [paths.jupyter_config_dir()]
site.ENABLE_USER_SITE = False


def main(folder: str, *options: str) -> None:
    from connection import Connection, Kernels
    from contents import Contents
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    config = Config()
    config.ServerApp.root_dir = folder
    config.ServerApp.contents_manager_class = Contents
    config.KernelSpecManager.allowed_kernelspecs = {"sumlab"}
    config.ServerApp.kernel_manager_class = Kernels
    config.ServerApp.kernel_websocket_connection_class = Connection
    config.ZMQChannelsWebsocketConnection.kernel_ws_protocol = ""  # JSON, which Connection reads
    config.ServerApp.jpserver_extensions = {"jupyterlab": True, "jupyter_server_terminals": True}
    # The default is a login shell, which on many systems resets PATH and so loses the sumlab command.
    config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    config.LabApp.labextensions_path = []  # Many would not work, with their halves in the server switched off.
    config.LabApp.extension_manager = "readonly"  # The other one reaches for the network.
    os.chdir(folder)  # Terminals open here.
    ServerApp.instance(config=config)
    LabApp.launch_instance(list(options))


if __name__ == "__main__":
    main(*sys.argv[1:])
