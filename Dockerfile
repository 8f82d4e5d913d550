FROM python:3.12-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --only-binary :all: --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && rm -r /source

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 1000 intercoder && install -d -o intercoder -m 700 /studies /home/intercoder
USER intercoder
WORKDIR /studies
ENV INTERCODER_WORKSPACE=/studies

EXPOSE 8501
CMD ["intercoder", "serve", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
